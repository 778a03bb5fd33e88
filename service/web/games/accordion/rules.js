// The rules of Accordion. A position is a list of piles, {card, height}; a move is {card, onto}.

import { rankOf, suitOf } from "../../cards/names.js";

const match = (a, b) => rankOf(a) === rankOf(b) || suitOf(a) === suitOf(b);

export const start = ({ line }) => line.map((card) => ({ card, height: 1 }));

export const placeOf = (piles, card) => piles.findIndex((pile) => pile.card === card);

/** The top cards on which this one may land, the nearer first. */
export function landings(piles, card) {
  const place = placeOf(piles, card);
  return [piles[place - 1]?.card, piles[place - 3]?.card].filter((onto) => onto && match(card, onto));
}

export const score = (piles) => piles.length;

export const isCleared = (piles) => piles.length === 1;

export const isFinished = (piles) => piles.every(({ card }) => landings(piles, card).length === 0);

/** The position after a move, or null if the move is not legal. */
export function play(piles, move) {
  if (!landings(piles, move?.card).includes(move?.onto)) return null;
  const [from, to] = [placeOf(piles, move.card), placeOf(piles, move.onto)];
  return piles.with(to, { card: move.card, height: piles[from].height + piles[to].height }).toSpliced(from, 1);
}
