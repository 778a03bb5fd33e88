// The dialog at the end of a deal or a round.

import { ApiError, getProof, getRandom } from "../api.js";
import { button } from "../buttons.js";
import { closeDialogs, leaving, openDialog } from "../dialog.js";
import { figure, h } from "../dom.js";
import { linkTo } from "../links.js";
import { bestOf, results, standing } from "../records.js";
import { isSaving } from "../storage.js";
import { dealName } from "../words.js";
import { isConfirmed, openShare } from "./share.js";

function scorecard({ deals, scores, total, deal }) {
  const row = (label, cells, last) => h("tr", {}, h("th", { scope: "row" }, label), [...cells, last].map((cell) => h("td", {}, String(cell))));
  return h("table", { class: "scorecard" },
    h("tr", {}, h("td"), [...deals.map((_, index) => `Deal ${index + 1}`), "Total"].map((label) => h("th", { scope: "col" }, label))),
    row("You", deals.map((_, index) => scores[index] ?? "–"), total),
    row("Par", deals.map(({ par }) => par), deal.par));
}

function isNewBest({ game, id, rule, total, isOver }) {
  const earlier = bestOf(game, results(game).filter((result) => result.rule === rule && result.id !== id));
  return isOver && earlier !== null && game.isBetter(total, earlier) && total === standing(game, rule).best;
}

export function openResult(attempt, { undo, hint, nextDeal, restart, watch }) {
  const { game, rule, deal, isOver } = attempt;
  const { title, text } = game.judge(attempt);
  const { best, rounds } = standing(game, rule);
  const isRound = game.dealsInRound > 1;
  const note = h("p", { class: "note warning", role: "alert" });
  let isWaiting = false;

  /** Runs `then` on the request's answer if this dialog is still there, or says why there is none. */
  const asking = (request, excuse, then) => async () => {
    if (isWaiting) return;
    isWaiting = true;
    note.textContent = "";
    try {
      const answer = await request();
      if (note.isConnected) then(answer);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      note.textContent = `${excuse} ${error.message}`;
    } finally {
      isWaiting = false;
    }
  };

  const share = asking(() => isConfirmed(attempt), "The score cannot be confirmed for sharing yet.", (confirmed) => {
    if (confirmed) openShare(attempt);
    else note.textContent = "The service scores these moves differently, so this score cannot be shared.";
  });
  const showLine = (index) => asking(() => getProof(game, attempt.deals[index].seed, rule), "The solver’s line did not arrive.", (proof) => {
    closeDialogs();
    watch(index, game.fromApi(proof.solution ?? []));
  });
  const another = asking(() => getRandom(game, deal.difficulty), "No new deal arrived.", ({ number }) => location.assign(linkTo(game, { number })));
  const canGoBack = attempt.canUndo && !attempt.isCleared;

  openDialog(title, [
    h("p", { class: "lead" }, text, isNewBest(attempt) && h("span", { class: "badge" }, "New best")),
    isRound && scorecard(attempt),
    isOver && h("dl", { class: "figures" },
      !isRound && [figure("Score", attempt.total), figure("Par", deal.par)],
      figure("Best", best),
      figure(isRound ? "Rounds" : "Played", rounds)),
    h("div", { class: "buttons" },
      isOver
        ? button("Share your score", share, { symbol: "share", primary: true, autofocus: true })
        : leaving("Next deal", nextDeal, { primary: true, autofocus: true })),
    canGoBack && h("div", { class: "buttons" },
      leaving("Undo", undo, { symbol: "undo" }),
      leaving("Hint", hint, { symbol: "hint" })),
    isOver && isRound
      ? h("div", { class: "buttons labelled", role: "group", "aria-label": "Watch the solver" },
          h("h3", {}, "Watch the solver"),
          attempt.deals.map((_, index) => button(`Deal ${index + 1}`, showLine(index), { symbol: "play" })))
      : h("div", { class: "buttons" }, button("Watch the solver", showLine(attempt.index), { symbol: "play" })),
    isOver && h("div", { class: "buttons" }, leaving("Play again", restart), button("New deal", another)),
    note,
    h("p", { class: "note split" },
      h("span", {}, `${dealName(attempt.source)} · ${isSaving() ? "saved" : "not saved"}`),
      h("a", { href: "/" }, "All games")),
  ], { commands: attempt.canUndo ? { undo: () => (closeDialogs(), undo()) } : {} });
}
