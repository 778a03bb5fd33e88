// Runs actions on the client's model and its real storage, as two tabs would, and reports what was kept after each.
async ([name, deals, clearingLines, actions]) => {
  const { GAMES } = await import("/static/games/catalogue.js");
  const { Attempt } = await import("/static/play/attempt.js");
  const { loadSave, newId, results, store } = await import("/static/records.js");
  const { standing } = await import("/static/standing.js");
  const game = GAMES.find((each) => each.name === name);
  const source = { number: deals[0].number };
  localStorage.clear();

  const dealFor = (rule) => deals.find((deal) => deal.stock_rule === rule) ?? deals[0];
  const load = () => Attempt.begin(game, source, dealFor(loadSave(game, source)?.rule), newId()).restore(loadSave(game, source));
  const candidates = ({ position }) => game.stockRules
    ? [..."1234567S"]
    : position.flatMap(({ card }, place) => [1, 3].map((step) => ({ card, onto: position[place - step]?.card })));

  function playOn(attempt, most, seed) {
    for (let made = 0; made < most && !attempt.isDealOver; made++) {
      const legal = candidates(attempt).filter((move) => game.rules.play(attempt.position, move));
      attempt = attempt.play(legal[(seed = (seed * 48271) % 2147483647) % legal.length]);
    }
    return attempt;
  }

  const ACTIONS = {
    play: (attempt, n) => playOn(attempt, n, n),
    "play out": (attempt, n) => playOn(attempt, Infinity, n),
    "finish again": (attempt, n) => playOn(attempt.undo(n), Infinity, n),
    clear: (attempt) => attempt.ended
      ? attempt
      : [...clearingLines[attempt.index]].reduce((next, move) => next.play(move), attempt.undo(Infinity)),
    undo: (attempt, n) => attempt.undo(n),
    end: (attempt) => attempt.end(),
    hint: (attempt) => attempt.takeHint(),
    "next deal": (attempt) => attempt.nextDeal(),
    "start over": (attempt) => attempt.startOver(newId()),
    "change rule": (attempt) => attempt.underRuleOf(deals.find((deal) => deal.stock_rule !== attempt.rule) ?? deals[0]),
  };

  const tabs = [load(), load()];
  return actions.map(([tab, action, n], time) => {
    const before = tabs[tab];
    const attempt = (tabs[tab] = action === "reload" ? load() : ACTIONS[action](before, n));
    const acted = action !== "reload" && attempt !== before;
    if (acted) store(attempt, time);
    tabs[1 - tab] = tabs[1 - tab].restore(loadSave(game, source));
    // Until something is saved, each tab has an id of its own.
    const state = (each) => JSON.stringify({ ...each.toSave(0), id: loadSave(game, source) && each.id });
    return {
      acted,
      differences: new Set([...tabs, load()].map(state)).size - 1,
      rule: attempt.rule ?? null,
      index: attempt.index,
      moves: game.toApi(attempt.moves),
      scores: attempt.scores,
      isDealOver: attempt.isDealOver,
      isCleared: attempt.isCleared,
      hints: attempt.hints,
      clearsKept: attempt.bests.filter((best) => best.isCleared).map((best) => best.rule),
      kept: Object.fromEntries(attempt.bests.toReversed().map((best) => [best.rule ?? "", best.total])),
      standings: deals.map((deal) => standing(game, results(game), deal.stock_rule)),
    };
  });
}
