// Accordion behind the interface in catalogue.js.

import { cardName } from "../../cards/names.js";
import { figure } from "../../dom.js";
import { againstPar, count } from "../../words.js";
import { guide } from "./guide.js";
import * as rules from "./rules.js";
import { createTable } from "./table.js";

export const accordion = {
  name: "accordion",
  title: "Accordion",
  blurb: "Match suit or rank, and fold a line of 52 cards down to a single pile.",
  guide: () => guide,
  rules,
  createTable,
  dealsInRound: 3,
  dealsOf: (round) => round.deals,
  toApi: (moves) => moves.map(({ card, onto }) => ({ card, onto })),
  fromApi: (moves) => moves,
  isBetter: (a, b) => a < b,
  sayScore: (score) => count(score, "pile"),
  earnsDay: ({ idle }) => !idle,
  preview: (round) => round.deals[0].layout.line.slice(0, 5),

  figures: (attempt, piles) => [
    figure("Piles", piles.length, { "data-score": true }),
    figure("Par", attempt.current.par),
    figure("Deal", `${attempt.index + 1}/3`),
    figure("Round", attempt.banked || null),
  ],

  describe: (piles, { card, onto }) => `move the ${cardName(card)} onto the ${cardName(onto)}`,

  prompt: () => "Tap an outlined pile to move it left.",

  fallback: ({ best, exact }) => `${exact ? "The fewest from here is" : "The solver gets from here to"} ${count(best, "pile")}.`,

  judge({ position, current, deal, index, total, isOver }) {
    if (isOver) return { title: "Round complete", text: `${count(total, "pile")} in all, ${againstPar(total, deal.par)}.` };
    return {
      title: rules.isCleared(position) ? "Down to one!" : `Deal ${index + 1} is over`,
      text: `${count(position.length, "pile")} left, ${againstPar(position.length, current.par)}.`,
    };
  },

  summary: ({ scores, deal, total }) => [
    scores.map((score) => (score === 1 ? "1★" : score)).join(" + "),
    `${count(total, "pile")}, par ${deal.par}`,
  ],
};
