// The dialog at the end of a deal or a round. It also shows an earlier result of the same cards.

import { getDeal, getProof, getRandom } from "../api.js";
import { button } from "../buttons.js";
import { today } from "../clock.js";
import { closeDialogs, leaving, openDialog } from "../dialog.js";
import { bestFigure, figure, fill, h } from "../dom.js";
import { HOME, LAST_NUMBER, linkTo } from "../links.js";
import { results, savesUnderWay } from "../records.js";
import { bestOf, rung, standing, streak } from "../standing.js";
import { isSaving } from "../storage.js";
import { createWaiter } from "../waiting.js";
import { dealName, ruleName, streakWords } from "../words.js";
import { isConfirmed, openShare } from "./share.js";

const row = (...buttons) => buttons.some(Boolean) && h("div", { class: "buttons" }, buttons);

function scorecard({ deals, scores, total, deal }) {
  const line = (label, cells, last) => h("tr", {}, h("th", { scope: "row" }, label), [...cells, last].map((cell) => h("td", {}, String(cell))));
  return h("table", { class: "scorecard" },
    h("tr", {}, h("td"), [...deals.map((_, index) => `Deal ${index + 1}`), "Total"].map((label) => h("th", { scope: "col" }, label))),
    line("You", deals.map((_, index) => scores[index] ?? "–"), total),
    line("Par", deals.map(({ par }) => par), deal.par));
}

function isNewBest({ game, id, rule, total, isOver }, played) {
  const earlier = bestOf(game, played.filter((result) => result.id !== id), rule);
  return isOver && earlier !== null && game.isBetter(total, earlier) && total === bestOf(game, played, rule);
}

/** In a band, its next number. Elsewhere a random deal as hard as this one, and in a game without bands the player's next number too. */
function onward({ game, source, deal }, asking) {
  const going = (label, find) => button(label, asking({
    request: find,
    excuse: "No new deal arrived.",
    then: (found) => location.assign(linkTo(game, found)),
  }));
  const goingTo = (label, next) => going(label, async () => (await getDeal(game, next), next));
  if (source.number && source.difficulty) return goingTo("Next deal", { ...source, number: (source.number % LAST_NUMBER) + 1 });
  const random = going("New deal", async () => ({ number: (await getRandom(game, deal.difficulty)).number }));
  if (game.difficulties) return random;
  const place = rung(game, results(game), savesUnderWay(game)).source;
  return [goingTo(dealName(game, place), place), random];
}

/** The link may be this page's own address, and the browser would then keep the date that the page remembers. */
export const todaysLink = ({ game, source }, attributes) =>
  h("a", { href: linkTo(game, { difficulty: source.difficulty }), onclick: () => history.replaceState(null, ""), ...attributes }, "Today’s daily");

export function openResult(sitting, attempt) {
  const { game, source, rule, deal, isOver, counted, shown } = attempt;
  const isOnTable = attempt === sitting.attempt;
  const isRound = game.dealsInRound > 1;
  const { title, text } = game.judge(shown);
  const { note, asking, warn } = createWaiter();
  const { earlier } = sitting.attempt;
  const another = earlier[earlier.indexOf(attempt) + 1];
  const [figures, days, todays] = [h("dl", { class: "figures" }), h("p", { class: "streak" }), todaysLink(attempt)];

  function update() {
    const played = results(game);
    const { best, rounds } = standing(game, played, rule);
    fill(figures,
      !isRound && [figure("Score", attempt.total), figure("Par", deal.par)],
      bestFigure(game, best),
      figure(isRound ? "Rounds" : "Played", rounds));
    fill(days, streakWords(streak(game, played)), isRound && !game.earnsDay(counted) && ". A round without a move does not count.");
    todays.hidden = source.date >= today();
  }

  const share = asking({
    request: () => isConfirmed(shown),
    excuse: "The score cannot be confirmed for sharing yet.",
    then: (confirmed) => (confirmed ? openShare(shown) : warn("The service scores these moves differently, so this score cannot be shared.")),
  });
  const showLine = (index) => asking({
    request: () => getProof(game, attempt.deals[index].seed, rule),
    excuse: "The solver’s line did not arrive.",
    then: (proof) => (closeDialogs(), sitting.watch(attempt, index, game.fromApi(proof.solution ?? []))),
  });
  const undo = isOnTable && attempt.canUndo && (() => (closeDialogs(), sitting.undo()));
  const hint = undo && !attempt.isCleared && (() => (closeDialogs(), sitting.hint()));

  openDialog(isOnTable ? title : "Earlier result", [
    h("p", { class: "lead" }, text, isNewBest(shown, results(game)) && h("span", { class: "badge" }, "New best")),
    isOnTable && !attempt.finish && h("p", { class: "note" }, "You finished under the other stock rule, and the score counts under that one."),
    counted.total !== attempt.total && h("p", { class: "note" }, `Your earlier finish, at ${game.sayScore(counted.scores.at(-1))}, stands.`),
    isRound && scorecard(counted),
    isOver && [figures, source.date && days],
    row(isOver
      ? button("Share your score", share, { symbol: "share", primary: true, autofocus: true })
      : leaving("Next deal", () => sitting.nextDeal(), { primary: true, autofocus: true })),
    hint && row(button("Undo", undo, { symbol: "undo" }), button("Hint", hint, { symbol: "hint" })),
    isOver && isRound
      ? h("div", { class: "buttons labelled", role: "group", "aria-label": "Watch the solver" },
          h("h3", {}, "Watch the solver"),
          attempt.deals.map((_, index) => button(`Deal ${index + 1}`, showLine(index), { symbol: "play" })))
      : row(button("Watch the solver", showLine(attempt.index), { symbol: "play" })),
    isOver && row(isOnTable ? leaving("Play again", () => sitting.startOver()) : button("Back to the game", closeDialogs), onward(attempt, asking)),
    isOver && another && row(leaving(isOnTable ? "Earlier result" : "Another result", () => sitting.showResult(another))),
    note,
    h("p", { class: "note split" },
      h("span", {}, [dealName(game, source), ruleName(game, rule), isSaving() ? "saved" : "not saved"].filter(Boolean).join(" · ")),
      source.date && todays,
      h("a", { href: HOME }, "All games")),
  ], { commands: { ...(undo && { undo }), ...(hint && { hint }) }, update, unasked: true });
}
