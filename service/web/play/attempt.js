// A game's whole life: begun, played, taken back, finished, finished again, given another rule, started over.
// It is pure. Each action gives a new Attempt, and the save and the result are worked out from that alone.

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** A line is the moves of one deal, and every position that they pass through. */
const lastOf = (line) => line.positions.at(-1);

/** Short, because a save has one for each hint. A collision would only leave a hint uncounted. */
const fingerprint = (value) => [...JSON.stringify(value)].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0, 0);

export class Attempt {
  constructor(fields) {
    Object.freeze(Object.assign(this, fields));
  }

  /** `deal` is the API's answer for `source`. The `id` lasts until the player starts over. */
  static begin(game, source, deal, id) {
    const attempt = new Attempt({
      game, source, deal, id,
      /** One for each deal begun. */
      lines: [],
      /** Whether End was used on the present deal. */
      ended: false,
      /** The best line that has finished the present deal under the present rule. */
      finish: null,
      /** For each rule, the best whole game of these cards, in this try or an earlier one. */
      bests: [],
      hints: 0,
      /** The positions that those hints were about. */
      hinted: [],
    });
    return attempt.#dealNext();
  }

  /** The saved game of these cards, replayed as far as its moves are legal. A save of other cards changes nothing. */
  restore(save) {
    if (save?.seed !== this.deals[0].seed) return this;
    const { game, source } = this;
    const deal = save.rule === this.rule ? this.deal : { ...this.deal, stock_rule: save.rule, par: save.par };
    const fresh = Attempt.begin(game, source, deal, save.id);
    const lines = save.moves.map((moves, index) => fresh.#replay(moves, index));
    const damaged = lines.findIndex((line, index) => line.moves.length < save.moves[index].length);
    const attempt = fresh.#with({
      lines: damaged < 0 ? lines : lines.slice(0, damaged + 1),
      ended: damaged < 0 && save.ended === true,
      finish: damaged < 0 && save.finish ? fresh.#replay(save.finish, lines.length - 1) : null,
      bests: (save.bests ?? []).map((best) => this.restore(best)).filter((best) => best !== this && best.isOver),
      hints: save.hints,
      hinted: save.hinted ?? [],
    });
    // The first release saved no `finish`, so the position has to show it.
    return save.finish === undefined ? attempt.#settle() : attempt;
  }

  get rule() { return this.deal.stock_rule; }
  get deals() { return this.game.dealsOf(this.deal); }
  get index() { return this.lines.length - 1; }
  get current() { return this.deals[this.index]; }
  get moves() { return this.lines.at(-1).moves; }
  get position() { return lastOf(this.lines.at(-1)); }
  get scores() { return this.lines.map((line) => this.#score(line)); }
  get total() { return sum(this.scores); }
  /** The total of the deals that are over. */
  get banked() { return this.isDealOver ? this.counted.total : sum(this.scores.slice(0, -1)); }
  get isCleared() { return this.game.rules.isCleared(this.position); }
  get isDealOver() { return this.ended || this.game.rules.isFinished(this.position); }
  get isOver() { return this.isDealOver && this.lines.length === this.deals.length; }
  get canUndo() { return !this.ended && this.moves.length > 0; }

  /** The game as it counts: a deal that was finished more than once stands at its best finish. */
  get counted() {
    return this.isDealOver && this.finish ? this.#with({ lines: this.lines.with(-1, this.finish) }) : this;
  }

  /** The best whole game of these cards, unless it is the one on the table. */
  get earlier() {
    const best = this.bests.find(({ rule }) => rule === this.rule) ?? this.bests[0];
    const isShown = this.isOver && best?.id === this.id && best.rule === this.rule && best.total === this.total;
    return isShown ? undefined : best;
  }

  /** Null if the move is not legal. */
  play(move) {
    const { moves, positions } = this.lines.at(-1);
    const next = !this.ended && this.game.rules.play(this.position, move);
    return next ? this.#withLine({ moves: [...moves, move], positions: [...positions, next] }).#settle() : null;
  }

  undo(times = 1) {
    return this.canUndo ? this.#withLine(this.#replay(this.moves.slice(0, Math.max(0, this.moves.length - times)))) : this;
  }

  end() {
    return this.isDealOver ? this : this.#with({ ended: true }).#settle();
  }

  nextDeal() {
    return this.isDealOver && !this.isOver ? this.counted.#dealNext() : this;
  }

  startOver(id) {
    return Attempt.begin(this.game, this.source, this.deal, id).#with({ bests: this.bests });
  }

  /** The same game under the rule of `deal`, up to the first move that this rule forbids. */
  underRuleOf(deal) {
    if (deal.stock_rule === this.rule) return this;
    const changed = this.#with({ deal, finish: null });
    const line = changed.#replay(this.moves);
    return changed.#withLine(line).#with({ ended: this.ended && line.moves.length === this.moves.length });
  }

  /** Asking again about the same position is not another hint. */
  takeHint() {
    const place = fingerprint([this.index, this.game.toApi(this.moves)]);
    return this.hinted.includes(place) ? this : this.#with({ hints: this.hints + 1, hinted: [...this.hinted, place] });
  }

  toSave(at) {
    const { id, source, rule, hints, hinted, ended } = this;
    return {
      id, source, rule, at, hints, hinted, ended,
      seed: this.deals[0].seed,
      par: this.deal.par,
      moves: this.lines.map((line) => line.moves),
      over: this.isOver,
      finish: this.finish?.moves ?? null,
      bests: this.bests.map((best) => best.toSave(at)),
    };
  }

  /** The game's one result, given the `old` one: no score gets worse and no clear is lost. Null if nothing has finished. */
  toResult(at, old) {
    if (!this.isDealOver || !this.finish) return null;
    const { game, id, source, rule, counted } = this;
    const byRule = old ? [{ rule: old.rule, scores: old.scores }, ...old.also] : [];
    const before = byRule.find((each) => each.rule === rule)?.scores ?? [];
    const better = counted.scores.map((score, index) => (game.isBetter(before[index], score) ? before[index] : score));
    const scores = [...better, ...before.slice(better.length)];
    const clears = ({ lines }) => lines.map(lastOf).filter(game.rules.isCleared).length;
    const cleared = Math.max(old?.cleared ?? 0, clears(this), clears(counted));
    return { id, source, rule, at, scores, cleared, also: byRule.filter((each) => each.rule !== rule) };
  }

  #with(changes) {
    return new Attempt({ ...this, ...changes });
  }

  #withLine(line) {
    return this.#with({ lines: this.lines.with(-1, line) });
  }

  #score(line) {
    return this.game.rules.score(lastOf(line));
  }

  #dealNext() {
    return this.#with({ lines: [...this.lines, this.#replay([], this.lines.length)], ended: false, finish: null });
  }

  /** The line that these moves make in one of the deals, up to the first that is not legal. */
  #replay(moves, index = this.index) {
    const { rules } = this.game;
    const positions = [rules.start(this.deals[index].layout, this.rule)];
    for (const move of moves) {
      const next = rules.play(positions.at(-1), move);
      if (!next) break;
      positions.push(next);
    }
    return { moves: moves.slice(0, positions.length - 1), positions };
  }

  /** If the deal is over, keeps this finish wherever it is at least as good as the one that was kept. */
  #settle() {
    if (!this.isDealOver) return this;
    const { game, rule, bests } = this;
    const line = this.lines.at(-1);
    if (this.finish && game.isBetter(this.#score(this.finish), this.#score(line))) return this;
    const isBest = this.isOver && !bests.some((best) => best.rule === rule && game.isBetter(best.total, this.total));
    const kept = this.#with({ bests: [], hinted: [], finish: null });
    return this.#with({ finish: line, bests: isBest ? [kept, ...bests.filter((best) => best.rule !== rule)] : bests });
  }
}
