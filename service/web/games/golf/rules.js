// The rules of Neighbour Pile and the Golf games. A move is "1" to "7" or "S"; positions are never changed in place.

import { rankOf } from "../../cards/names.js";

export const TURN = "S";
export const COLUMNS = [..."1234567"];
const [ACE, KING] = [0, 12];

/** A ban keeps a rank off the pile's rank even though the two are neighbours, and says why. */
export const NO_WRAP = {
  forbids: (rank, onto) => Math.abs(rank - onto) === KING - ACE,
  words: "Aces and kings are not neighbours in this game.",
};
export const DEAD_KING = {
  forbids: (rank, onto) => onto === KING,
  words: "Nothing goes on a king in this game.",
};

/** One rank apart; the ace neighbours both the two and the king. */
const areNeighbours = (a, b) => [1, 12].includes(Math.abs(a - b));

export const top = (position) => position.pile.at(-1);

export const foot = (position, column) => position.columns[column - 1].at(-1);

export const cardsLeft = (position) => position.columns.flat().length;

export const isCleared = (position) => cardsLeft(position) === 0;

export function createRules(bans, scoring) {
  const banOn = (rank, onto) => bans.find((ban) => ban.forbids(rank, onto));

  const fits = (rank, onto) => areNeighbours(rank, onto) && !banOn(rank, onto);

  const fittingColumns = (position) =>
    COLUMNS.filter((column) => foot(position, column) && fits(rankOf(foot(position, column)), rankOf(top(position))));

  const isStuck = (position) => fittingColumns(position).length === 0;

  const isFinished = (position) => isCleared(position) || (isStuck(position) && position.stock.length === 0);

  const canTurn = (position) =>
    !isCleared(position) && position.stock.length > 0 && (position.rule === "any-time" || isStuck(position));

  const start = ({ columns, pile, stock }, rule) => ({ columns, pile: [pile], stock, rule, run: 0, points: 0 });

  /** The position after a move, or null if the move is not legal. */
  function play(position, move) {
    const { columns, pile, stock, run, points } = position;
    if (move === TURN) {
      return canTurn(position) ? { ...position, pile: [...pile, stock[0]], stock: stock.slice(1), run: 0 } : null;
    }
    if (!fittingColumns(position).includes(move)) return null;
    const rest = columns[move - 1].slice(0, -1);
    return {
      ...position,
      columns: columns.with(move - 1, rest),
      pile: [...pile, foot(position, move)],
      run: run + 1,
      points: points + scoring.pointsFor(run, rest.length === 0),
    };
  }

  return { start, play, score: scoring.score, isCleared, isFinished, isStuck, canTurn, fits, fittingColumns, banOn };
}
