// The pause menu, with the settings, and the questions asked before moves are given up.

import { getDeal } from "../api.js";
import { button } from "../buttons.js";
import { closeDialogs, confirmAction, leaving, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { supportLink } from "../footer.js";
import { HOME, LEVELS } from "../links.js";
import { setSetting, setting } from "../settings.js";
import { createWaiter } from "../waiting.js";
import { count } from "../words.js";

const toggle = (label, detail, isOn, onclick) =>
  h("button", { class: "switch", role: "switch", "aria-checked": String(isOn), onclick },
    h("span", {}, label, detail && h("small", {}, detail)));

function settingToggle(label, name, set = (isOn) => setSetting(name, isOn), detail = null) {
  return toggle(label, detail, setting(name), ({ currentTarget }) => {
    set(!setting(name));
    currentTarget.setAttribute("aria-checked", setting(name));
  });
}

function ruleToggle(sitting, asking) {
  const isOn = () => sitting.attempt.rule === "any-time";

  function apply(deal) {
    sitting.changeRule(deal);
    // The menu may have been closed, or opened again, during the wait.
    document.getElementById("any-time")?.setAttribute("aria-checked", isOn());
  }

  function offer(deal) {
    const { attempt } = sitting;
    const lost = attempt.moves.length - attempt.underRuleOf(deal).moves.length;
    if (lost === 0) return apply(deal);
    const text = `You turned the stock while a card still fitted. Going back to before that turn takes back ${count(lost, "move")}.`;
    confirmAction("Change the rule?", attempt.isOver ? `${text} Your result is kept.` : text, { [`Take back ${lost}`]: () => apply(deal) });
  }

  const element = toggle("Turn the stock at any time", "With its own par and best.", isOn(), asking({
    request: () => getDeal(sitting.game, sitting.attempt.source, isOn() ? "when-stuck" : "any-time"),
    excuse: "For now, the rule stays as it is.",
    then: offer,
    sayLate: (text) => sitting.screen.say(text, "warning"),
  }));
  return Object.assign(element, { id: "any-time" });
}

function offerStartOver(sitting) {
  const { index, ended } = sitting.attempt;
  const startOver = () => sitting.startOver();
  if (index === 0) return confirmAction("Start over?", "The same cards are dealt again and your moves are forgotten.", { "Start over": startOver });
  const round = "The whole round goes back to deal 1, and every move is forgotten.";
  if (ended) return confirmAction("Start over?", round, { "The whole round": startOver });
  confirmAction("Start over?", `This deal can start again by itself, keeping your earlier scores. ${round}`, {
    "This deal": () => sitting.undo(Infinity),
    "The whole round": startOver,
  });
}

export function offerEnd(sitting) {
  const { game, position } = sitting.attempt;
  const [here, counted] = [position, sitting.attempt.end().position].map(game.rules.score);
  const text = here === counted
    ? `It finishes at ${game.sayScore(here)} and counts as played.`
    : `Your earlier finish, at ${game.sayScore(counted)}, is better, so that is the one that counts.`;
  confirmAction("End this deal?", `${text} This cannot be undone.`, { "End the deal": () => sitting.advance(sitting.attempt.end()) });
}

export function openMenu(sitting) {
  const { game, service, screen, attempt: { earlier: [earlier] } } = sitting;
  const { note, asking } = createWaiter();
  openDialog("Paused", [
    h("div", { class: "buttons" }, button("Resume", closeDialogs, { symbol: "play", primary: true, autofocus: true })),
    h("div", { class: "switches" },
      settingToggle("Sound", "sound", screen.setSound),
      settingToggle("Four-colour suits", "four-colours"),
      game.legalMoves && settingToggle("Warn of a losing move", "warning", (isOn) => sitting.setWarning(isOn), "A shared score says that it was on."),
      game.stockRules && ruleToggle(sitting, asking)),
    note,
    h("div", { class: "buttons" }, button("How to play", () => sitting.showGuide()), button("Start over", () => offerStartOver(sitting))),
    earlier && h("div", { class: "buttons" }, leaving("Earlier result", () => sitting.showResult(earlier))),
    h("p", { class: "note split" }, supportLink(service), game.forLevel && h("a", { href: `${LEVELS}#` }, "Your own level"), h("a", { href: HOME }, "All games")),
  ], { commands: { pause: closeDialogs } });
}
