// The two ways to score a table, and their words: Neighbour Pile's points, and Golf's cards left.

import { figure } from "../../dom.js";
import { againstPar, count } from "../../words.js";
import { cardsLeft } from "./rules.js";

const [STEP, MOST_FOR_A_CARD, COLUMN_BONUS] = [10, 80, 50];

const worth = (run) => Math.min(STEP * (run + 1), MOST_FOR_A_CARD);

export const points = {
  /** For a card played after `run` others. */
  pointsFor: (run, emptiesColumn) => worth(run) + (emptiesColumn ? COLUMN_BONUS : 0),
  score: (position) => position.points,
  isBetter: (a, b) => a > b,
  sayScore: (score) => count(score, "point"),
  extraFigure: (position, isFinished) => figure("Next card", isFinished ? null : `+${worth(position.run)}`),
  perfect: () => "Cleared at par. Nobody can clear it for more.",
  cleared: (score, par) => `All 35 cards are off, ${count(par - score, "point")} short of par.`,
  summary: (score, par) => `${count(score, "point")}, par ${par}`,
  rules: [
    "Cards in a run score 10, 20, 30 and so on, up to 80 each. Turning the stock starts again at 10. An emptied column pays 50.",
    "Par is the highest score of any game that clears the deal.",
  ],
  tip: "Trace the whole run before you start it. Eight cards in one run score 360; in two runs of four, 200.",
};

const spare = (score) => `${count(-score, "stock card")} to spare`;

export const cardsToGo = {
  pointsFor: () => 0,
  score: (position) => cardsLeft(position) || 0 - position.stock.length,
  isBetter: (a, b) => a < b,
  sayScore: (score) => (score > 0 ? `${count(score, "card")} left` : `a score of ${score}`),
  extraFigure: () => null,
  perfect: (score) => `Cleared at par, with ${spare(score)}. Nobody can score lower.`,
  cleared: (score, par) => `Cleared with ${spare(score)}: a score of ${score}, ${againstPar(score, par)}.`,
  summary: (score, par) => `Score ${score}, par ${par}`,
  rules: [
    "Your score is the number of cards left on the table, and lower is better. Clear them all, and each card left in the stock takes you one below zero.",
    "Par is the lowest score that the deal allows.",
  ],
  tip: "Trace the whole run before you start it. The longer your runs, the more of the stock you save.",
};
