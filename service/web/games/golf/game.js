// Neighbour Pile or a Golf game behind the interface in catalogue.js.

import { cardName, rankName, rankOf } from "../../cards/names.js";
import { figure } from "../../dom.js";
import { count } from "../../words.js";
import { createGuide } from "./guide.js";
import { TURN, cardsLeft, createRules, foot, isCleared, top } from "./rules.js";
import { cardsToGo } from "./scoring.js";
import { createTable } from "./table.js";

const outcome = (position) => (isCleared(position) ? "Cleared" : `${count(cardsLeft(position), "card")} left`);

export function golfGame(name, title, blurb, { bans = [], scoring = cardsToGo, stockRules = ["any-time", "when-stuck"] } = {}) {
  const rules = createRules(bans, scoring);
  return {
    name, title, blurb, rules, stockRules,
    guide: createGuide(bans, scoring),
    createTable: (player) => createTable(rules, player),
    dealsInRound: 1,
    dealsOf: (deal) => [deal],
    difficulties: ["gentle", "easy", "medium", "hard", "expert"],
    canWarn: true,
    toApi: (moves) => moves.join(""),
    fromApi: (moves) => [...moves],
    isBetter: scoring.isBetter,
    sayScore: scoring.sayScore,
    preview: (deal) => deal.layout.columns.slice(0, 5).map((column) => column.at(-1)),

    figures: (attempt, position) => [
      figure("Score", rules.score(position), { "data-score": true }),
      scoring.extraFigure(position, rules.isFinished(position)),
      figure("Par", attempt.deal.par),
    ],

    describe: (position, move) =>
      move === TURN ? "turn the stock" : `play the ${cardName(foot(position, move))} from column ${move}`,

    prompt(position) {
      if (rules.isStuck(position)) return "Nothing fits. Turn the stock.";
      const onto = rankOf(top(position));
      const names = [(onto + 12) % 13, (onto + 1) % 13].filter((rank) => rules.fits(rank, onto)).map(rankName);
      return `Play ${names.map((each) => `${/^[ae]/.test(each) ? "an" : "a"} ${each}`).join(" or ")} from a column.`;
    },

    fallback: () => "",

    judge({ position, total, deal: { par }, ended }) {
      if (!isCleared(position)) {
        const text = scoring.isBetter(total, par) ? "Above par, but par is for games that clear the deal." : "This deal can be cleared.";
        return { title: ended ? "Deal ended" : "No moves left", text: `${outcome(position)}. ${text}` };
      }
      return total === par ? { title: "A perfect game", text: scoring.perfect(total) } : { title: "Cleared!", text: scoring.cleared(total, par) };
    },

    summary: ({ position, total, deal, rule }) => [
      `${position.columns.map((column) => (column.length ? "□" : "■")).join("")} ${outcome(position)}`,
      scoring.summary(total, deal.par) + (rule === stockRules[0] ? "" : ` (${rule} stock)`),
    ],
  };
}
