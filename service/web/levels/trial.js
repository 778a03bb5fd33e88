// A designer at the table with a level of their own. Nothing is saved, so it counts towards no Best and no streak.

import { button } from "../buttons.js";
import { closeDialogs, leaving, openDialog } from "../dialog.js";
import { figure, h, provedFigure } from "../dom.js";
import { supportLink } from "../footer.js";
import { Sitting } from "../play/sitting.js";
import { marginWords, percent } from "../words.js";

const VERDICTS = {
  clearable: "This level can be cleared.",
  unclearable: "This level cannot be cleared.",
  unknown: "Whether this level can be cleared was not worked out.",
};

/** The file's own solution, if it has one that clears the level under the rule in force. */
function givenLine({ game, lines, source: { solution } }) {
  if (typeof solution !== typeof game.toApi([]) || !solution?.length) return null;
  const line = game.fromApi(Array.from(solution));
  const end = line.reduce((position, move) => position && game.rules.play(position, move), lines[0].positions[0]);
  return end && game.rules.isCleared(end) ? line : null;
}

/** The file's own figures for the simulated player. Estimates have their margin beside them. */
function playtestFigures({ win_rate: winRate, close, margin, games, skill }) {
  const title = ["A simulated player", skill >= 0 && `of skill ${skill}`, games > 0 && `over ${games} games`].filter(Boolean).join(" ");
  return [
    winRate >= 0 && figure("Win rate", [percent(winRate), h("small", {}, marginWords(margin))], { title }),
    close >= 0 && figure("Close", `${margin > 0 ? "≈" : ""}${percent(close)}`, { title }),
  ];
}

const solutionOf = (attempt) => givenLine(attempt) ?? attempt.game.fromApi(attempt.deal.solution ?? []);

/** Its attempt's `deal` is the service's proof. Its `source` is a parsed level, with a `label`, a `playtest` and the links `list` and `next`. */
export class Trial extends Sitting {
  frame() {
    return {
      back: { href: this.attempt.source.list, label: "All levels" },
      footer: h("footer", {}, "Your own levels are not saved or counted.", supportLink(this.service)),
    };
  }

  lastButton() {
    return button("Solution", () => this.showSolution(), { symbol: "play" });
  }

  otherFigures() {
    const { deal, source } = this.attempt;
    return [
      provedFigure("Chance", deal.chance === null ? null : percent(deal.chance), deal.verdict !== "unclearable"),
      "fewest_left" in deal && provedFigure("Fewest left", deal.fewest_left),
      playtestFigures(source.playtest),
    ];
  }

  /** Before the first move, says what was proved. */
  prompt() {
    const { attempt } = this;
    const { deal, source: { otherFields, solution, rule = attempt.rule } } = attempt;
    if (attempt.moves.length) return super.prompt();
    const line = givenLine(attempt);
    // The proof has worked its own fields out again. Any other may hold a rule, so the player is told of it.
    const unread = otherFields.filter((name) => !Object.hasOwn(deal, name));
    const isShort = deal.verdict === "unknown" || deal.fewest_left === null || (deal.verdict === "clearable" && [deal.par, deal.chance].includes(null));
    const doubts = [
      unread.length > 0 && `Played without these fields, which were not read: ${unread.join(", ")}.`,
      Boolean(solution) && !line && rule === attempt.rule && "The file’s solution does not clear it.",
    ].filter(Boolean);
    const words = [VERDICTS[line ? "clearable" : deal.verdict], ...doubts, isShort && "To work out more, raise the effort of “dealproof solve”."];
    this.screen.say(words.filter(Boolean).join(" "), doubts.length || deal.verdict !== "clearable" ? "warning" : "plain");
  }

  save(attempt) {
    this.attempt = attempt;
  }

  catchUp() {}

  changeRule(deal) {
    this.change(this.attempt.underRuleOf(deal));
  }

  showSolution(attempt = this.attempt) {
    const line = solutionOf(attempt);
    if (line.length) this.watch(attempt, 0, line);
    else this.screen.say(`There is no solution to watch. ${VERDICTS[attempt.deal.verdict]}`, "warning");
  }

  showResult(attempt = this.attempt) {
    const { game, source: { list, next } } = attempt;
    const { title, text } = game.judge(attempt);
    const undo = attempt === this.attempt && attempt.canUndo && (() => (closeDialogs(), this.undo()));
    openDialog(title, [
      h("p", { class: "lead" }, text),
      h("div", { class: "buttons" },
        leaving("Play again", () => this.startOver(), { primary: !next, autofocus: true }),
        next && h("a", { class: "button primary", href: next }, "Next level")),
      h("div", { class: "buttons" },
        undo && button("Undo", undo, { symbol: "undo" }),
        leaving("Watch the solution", () => this.showSolution(attempt), { symbol: "play" })),
      h("p", { class: "note split" }, h("span", {}, "Not saved"), h("a", { href: list }, "All levels")),
    ], { commands: { ...(undo && { undo }) }, unasked: true });
  }
}
