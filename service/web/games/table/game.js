// A table game behind the interface in catalogue.js. Its tableau, columns.js or peaks.js, provides:
//
//   name                 the class of its table
//   read(layout)         for each place: its card in `table`, its `coveredBy`, and in `moves` the move that plays it
//   createView           gives {element, controls, draw(position), rows(), dealingOrder()}; `controls` has a button for each move
//   toApi, fromApi       as in catalogue.js
//   preview, progress    cards for the front page; a picture of what is cleared, for the shared text
//   words                what the guide and the messages say of it

import { cardName, rankName, rankOf } from "../../cards/names.js";
import { figure, provedFigure } from "../../dom.js";
import { count } from "../../words.js";
import { columns } from "./columns.js";
import { createGuide } from "./guide.js";
import { NO_WRAP, TURN, cardOf, cardsLeft, createRules, isCleared, top } from "./rules.js";
import { cardsToGo } from "./scoring.js";
import { createTable } from "./table.js";

const OUTLOOK = {
  clearable: "This deal can be cleared.",
  unclearable: "This deal cannot be cleared.",
  unknown: "Whether this deal can be cleared was not worked out.",
};

const outcome = (position) => (isCleared(position) ? "Cleared" : `${count(cardsLeft(position), "card")} left`);

export function tableGame(name, title, blurb, options = {}) {
  const { tableau = columns, bans = [], scoring = cardsToGo, stockRules = ["any-time", "when-stuck"], isOwn = false } = options;
  const rules = createRules(tableau, bans, scoring);
  return {
    name, title, blurb, rules, stockRules,
    guide: createGuide(tableau, bans, scoring, isOwn),
    createTable: (player, start) => createTable(tableau, rules, start, player),
    forLevel: ({ wrap }) => tableGame(name, title, blurb, { ...options, bans: wrap === false ? [NO_WRAP] : bans, isOwn: true }),
    dealsInRound: 1,
    dealsOf: (deal) => [deal],
    difficulties: ["gentle", "easy", "medium", "hard", "expert"],
    legalMoves: (position) => [...rules.fittingMoves(position), ...(rules.canTurn(position) ? [TURN] : [])],
    toApi: tableau.toApi,
    fromApi: tableau.fromApi,
    isBetter: scoring.isBetter,
    sayScore: scoring.sayScore,
    earnsDay: ({ cleared }) => cleared > 0,
    preview: (deal) => tableau.preview(deal.layout),

    figures: ({ deal }, position) => [
      figure("Score", rules.score(position), { "data-score": true }),
      scoring.extraFigure(position, rules.isFinished(position)),
      provedFigure("Par", deal.par, deal.verdict !== "unclearable"),
    ],

    describe: (position, move) =>
      move === TURN ? "turn the stock" : `play the ${cardName(cardOf(position, move))}${tableau.words.from(move)}`,

    prompt(position) {
      if (rules.isStuck(position)) return "Nothing fits. Turn the stock.";
      const onto = rankOf(top(position));
      const names = [(onto + 12) % 13, (onto + 1) % 13].filter((rank) => rules.fits(rank, onto)).map(rankName);
      return `Play ${names.map((each) => `${/^[ae]/.test(each) ? "an" : "a"} ${each}`).join(" or ")}${tableau.words.from()}.`;
    },

    fallback: () => "",

    /** Only a level of the player's own may lack a par, or have a verdict other than "clearable". */
    judge({ position, total, deal: { par, verdict = "clearable" }, ended }) {
      if (!isCleared(position)) {
        const text = par !== null && scoring.isBetter(total, par) ? "Above par, but par is for games that clear the deal." : OUTLOOK[verdict];
        return { title: ended ? "Deal ended" : "No moves left", text: `${outcome(position)}. ${text}` };
      }
      if (par === null) return { title: "Cleared!", text: `Cleared with ${scoring.sayScore(total)}. Par was not worked out.` };
      return total === par ? { title: "A perfect game", text: scoring.perfect(total) } : { title: "Cleared!", text: scoring.cleared(total, par) };
    },

    summary: ({ position, total, deal, rule }) => [
      `${tableau.progress(position)} ${outcome(position)}`,
      scoring.summary(total, deal.par) + (rule === stockRules[0] ? "" : ` (${rule} stock)`),
    ],
  };
}
