// Neighbour Pile behind the interface in catalogue.js.

import { cardName, rankName, rankOf } from "../../cards/names.js";
import { figure } from "../../dom.js";
import { count } from "../../words.js";
import { guide } from "./guide.js";
import * as rules from "./rules.js";
import { createTable } from "./table.js";

const outcome = (position) => (rules.isCleared(position) ? "Cleared" : `${count(rules.cardsLeft(position), "card")} left`);

export const neighbourPile = {
  name: "neighbour-pile",
  title: "Neighbour Pile",
  blurb: "One rank up, one rank down. Chain long runs and clear all seven columns.",
  guide,
  rules,
  createTable,
  dealsInRound: 1,
  dealsOf: (deal) => [deal],
  stockRules: ["when-stuck", "any-time"],
  difficulties: ["gentle", "easy", "medium", "hard", "expert"],
  toApi: (moves) => moves.join(""),
  fromApi: (moves) => [...moves],
  isBetter: (a, b) => a > b,
  unit: "point",
  preview: (deal) => deal.layout.columns.slice(0, 5).map((column) => column.at(-1)),

  figures: (attempt, position) => [
    figure("Score", position.score, { "data-score": true }),
    figure("Next card", rules.isFinished(position) ? null : `+${rules.nextWorth(position)}`),
    figure("Par", attempt.deal.par),
  ],

  describe: (position, move) =>
    move === rules.TURN ? "turn the stock" : `play the ${cardName(rules.foot(position, move))} from column ${move}`,

  prompt(position) {
    if (rules.isStuck(position)) return "Nothing fits. Turn the stock.";
    const rank = rankOf(rules.top(position));
    const [below, above] = [rank - 1, rank + 1].map(rankName).map((name) => `${/^[ae]/.test(name) ? "an" : "a"} ${name}`);
    return `Play ${below} or ${above} from a column.`;
  },

  fallback: () => "",

  judge({ position, deal, ended }) {
    const short = deal.par - position.score;
    if (!rules.isCleared(position)) {
      const text = short < 0 ? "Above par, but par is for games that clear the deal." : "This deal can be cleared.";
      return { title: ended ? "Deal ended" : "No moves left", text: `${outcome(position)}. ${text}` };
    }
    if (short === 0) return { title: "A perfect game", text: "Cleared at par. Nobody can clear it for more." };
    return { title: "Cleared!", text: `All 35 cards are off, ${count(short, "point")} short of par.` };
  },

  summary({ position, deal, rule }) {
    return [
      `${position.columns.map((column) => (column.length ? "□" : "■")).join("")} ${outcome(position)}`,
      `${count(position.score, "point")}, par ${deal.par}${rule === "any-time" ? " (any-time stock)" : ""}`,
    ];
  },
};
