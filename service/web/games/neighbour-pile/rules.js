// The rules of Neighbour Pile. A move is "1" to "7" or "S"; positions are never changed in place.

import { rankOf } from "../../cards/names.js";

export const TURN = "S";
export const COLUMNS = [..."1234567"];
export const COLUMN_BONUS = 50;
const [STEP, MOST_FOR_A_CARD] = [10, 80];

/** One rank apart; the ace neighbours both the two and the king. */
const areNeighbours = (a, b) => [1, 12].includes(Math.abs(rankOf(a) - rankOf(b)));

export const start = ({ columns, pile, stock }, rule) => ({ columns, pile: [pile], stock, rule, run: 0, score: 0 });

export const top = (position) => position.pile.at(-1);

export const foot = (position, column) => position.columns[column - 1].at(-1);

export const fittingColumns = (position) =>
  COLUMNS.filter((column) => foot(position, column) && areNeighbours(foot(position, column), top(position)));

export const nextWorth = (position) => Math.min(STEP * (position.run + 1), MOST_FOR_A_CARD);

export const cardsLeft = (position) => position.columns.flat().length;

export const score = (position) => position.score;

export const isCleared = (position) => cardsLeft(position) === 0;

export const isStuck = (position) => fittingColumns(position).length === 0;

export const isFinished = (position) => isCleared(position) || (isStuck(position) && position.stock.length === 0);

export const canTurn = (position) =>
  !isCleared(position) && position.stock.length > 0 && (position.rule === "any-time" || isStuck(position));

/** The position after a move, or null if the move is not legal. */
export function play(position, move) {
  const { columns, pile, stock, run } = position;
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
    score: position.score + nextWorth(position) + (rest.length ? 0 : COLUMN_BONUS),
  };
}
