// The rules of the table games: Neighbour Pile, the Golf games and TriPeaks. A move is "S", or what the game's tableau
// calls a place. Cards may repeat, so a position refers to each by its index in `cards`, where the table's come first.
// Positions are never changed in place.

import { rankOf } from "../../cards/names.js";

export const TURN = "S";
export const [ACE, KING] = [0, 12];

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

export const top = ({ cards, pile }) => cards[pile.at(-1)];

export const coversLeft = ({ left, coveredBy }, place) => coveredBy[place].filter((cover) => left.includes(cover));

export const freePlaces = (position) => position.left.filter((place) => coversLeft(position, place).length === 0);

export function freedPlaces(before, after) {
  const wasFree = freePlaces(before);
  return freePlaces(after).filter((place) => !wasFree.includes(place));
}

/** The free place that a move would play, and its card. Both are undefined if there is none. */
export const placeOf = (position, move) => freePlaces(position).find((place) => position.moves[place] === move);
export const cardOf = (position, move) => position.cards[placeOf(position, move)];

export const cardsLeft = (position) => position.left.length;

export const isCleared = (position) => cardsLeft(position) === 0;

export function createRules(tableau, bans, scoring) {
  const banOn = (rank, onto) => bans.find((ban) => ban.forbids(rank, onto));

  const fits = (rank, onto) => areNeighbours(rank, onto) && !banOn(rank, onto);

  const fittingMoves = (position) =>
    freePlaces(position).filter((place) => fits(rankOf(position.cards[place]), rankOf(top(position)))).map((place) => position.moves[place]);

  const isStuck = (position) => fittingMoves(position).length === 0;

  const isFinished = (position) => isCleared(position) || (isStuck(position) && position.stock.length === 0);

  const canTurn = (position) =>
    !isCleared(position) && position.stock.length > 0 && (position.rule === "any-time" || isStuck(position));

  function start(layout, rule) {
    const { table, coveredBy, moves } = tableau.read(layout);
    const cards = [...table, layout.pile, ...layout.stock];
    const [pile, ...stock] = [...cards.keys()].slice(table.length);
    return { layout, cards, coveredBy, moves, left: [...table.keys()], pile: [pile], stock, rule, run: 0, points: 0 };
  }

  /** The position after a move, or null if the move is not legal. */
  function play(position, move) {
    const { moves, pile, stock, run, points } = position;
    if (move === TURN) {
      return canTurn(position) ? { ...position, pile: [...pile, stock[0]], stock: stock.slice(1), run: 0 } : null;
    }
    if (!fittingMoves(position).includes(move)) return null;
    const place = placeOf(position, move);
    const left = position.left.filter((each) => each !== place);
    const emptiesColumn = !left.some((each) => moves[each] === move);
    return { ...position, left, pile: [...pile, place], run: run + 1, points: points + scoring.pointsFor(run, emptiesColumn) };
  }

  return { start, play, score: scoring.score, isCleared, isFinished, isStuck, canTurn, fits, fittingMoves, banOn };
}
