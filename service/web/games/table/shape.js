// Finds a spot for each place of a table from `covered_by` alone. A card lies above and between those that cover it,
// which gives TriPeaks its three peaks. Lengths are in card widths, from the top left corner.

import { sum } from "../../play/attempt.js";

const CARD_HEIGHT = 1.4;
const SHELF_GAP = 0.15;
/** How far a row shows above the next. A tall table closes up, but always shows a card's rank and suit. */
const [ROW_STEP, TIGHT_ROW_STEP, MOST_LOOSE_ROWS] = [0.72, 0.5, 6];
/** A hill may be this much wider than a shelf, at the price of smaller cards, before it is cut. */
const OVERHANG = 2;
const SWEEPS = 6;

const mean = (numbers) => sum(numbers) / numbers.length;
const span = (numbers) => Math.max(...numbers) - Math.min(...numbers) + 1;

/** A spot for each place, linked to those that cover it and to those that it covers. Rows count upwards. */
function link(coveredBy) {
  const spots = coveredBy.map(() => ({}));
  spots.forEach((spot, place) => {
    spot.below = coveredBy[place].map((cover) => spots[cover]);
    spot.above = spots.filter((_, other) => coveredBy[other].includes(place));
  });
  const rowOf = (spot) => (spot.row ??= Math.max(-1, ...spot.below.map(rowOf)) + 1);
  spots.forEach(rowOf);
  // A card rises until it touches one that it covers.
  for (const spot of spots.toSorted((a, b) => b.row - a.row)) {
    if (spot.above.length) spot.row = Math.min(...spot.above.map(({ row }) => row)) - 1;
  }
  return spots;
}

/** The spots that hang together with this one, the nearest first. They make a hill. */
function reachedFrom(first) {
  const reached = new Set([first]);
  for (const spot of reached) [...spot.below, ...spot.above].forEach((other) => reached.add(other));
  return [...reached];
}

function hillsOf(spots) {
  if (!spots.length) return [];
  const hill = reachedFrom(spots[0]);
  return [spots.filter((spot) => hill.includes(spot)), ...hillsOf(spots.filter((spot) => !hill.includes(spot)))];
}

/** Parts a row's cards by a card's width, with the least movement: cards that collide move as one block. */
function part(row) {
  const blocks = [];
  row.sort((a, b) => a.x - b.x).forEach(({ x }, index) => {
    let block = [x - index];
    while (blocks.length && mean(blocks.at(-1)) > mean(block)) block = [...blocks.pop(), ...block];
    blocks.push(block);
  });
  blocks.flatMap((block) => block.map(() => mean(block))).forEach((x, index) => (row[index].x = x + index));
}

/** Starts with each row in the hill's order, and pulls the cards to the middle of their neighbours. Gives the strain that is left. */
function settle(hill) {
  const rows = Array.from({ length: span(hill.map(({ row }) => row)) }, (_, index) => hill.filter(({ row }) => row === index));
  for (const row of rows) row.forEach((spot, index) => (spot.x = index - row.length / 2));

  function pull(someRows, side) {
    for (const row of someRows) {
      for (const spot of row) if (spot[side].length) spot.x = mean(spot[side].map(({ x }) => x));
      part(row);
    }
  }

  pull(rows, "below");
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    pull(rows.toReversed(), "above");
    pull(rows, "below");
  }
  return Math.round(sum(hill.flatMap((spot) => spot.below.map(({ x }) => (x - spot.x) ** 2))));
}

/** Places are usually numbered from left to right. In case they are not, a start from each card is tried as well. */
function untangle(hill) {
  const orders = [hill, ...hill.map(reachedFrom)];
  const strains = orders.map(settle);
  settle(orders[strains.indexOf(Math.min(...strains))]);
  return hill;
}

/** A hill that is too wide goes on in the next shelf, like a line of text. */
function cut(hill, across) {
  const xs = hill.map(({ x }) => x);
  const [left, width] = [Math.min(...xs), span(xs)];
  if (width <= across + OVERHANG) return [hill];
  const pieces = Math.ceil(width / across);
  const pieceOf = ({ x }) => Math.floor(((x - left + 0.5) * pieces) / width);
  return Array.from({ length: pieces }, (_, index) => hill.filter((spot) => pieceOf(spot) === index)).filter(({ length }) => length);
}

/** Stands the hills side by side, and starts another shelf when one is full. */
function shelve(hills, across) {
  const shelves = [];
  for (const hill of hills) {
    const xs = hill.map(({ x }) => x);
    if (!shelves.length || Math.round(shelves.at(-1).width + span(xs)) > across) shelves.push({ spots: [], width: 0 });
    const shelf = shelves.at(-1);
    const [left, foot] = [Math.min(...xs), Math.min(...hill.map(({ row }) => row))];
    shelf.spots.push(...hill.map((spot) => Object.assign(spot, { x: spot.x - left + shelf.width, row: spot.row - foot })));
    shelf.width += span(xs);
  }
  return shelves.map((shelf) => ({ ...shelf, rows: span(shelf.spots.map(({ row }) => row)) }));
}

/** Gives each place's `{x, y, shelf}` as `spots`, and the `width` and `height` of the whole, about `across` cards wide at most. */
export function drawShape(coveredBy, across) {
  const spots = link(coveredBy);
  const shelves = shelve(hillsOf(spots).map(untangle).flatMap((hill) => cut(hill, across)), across);
  const width = Math.max(...shelves.map((shelf) => shelf.width));
  const step = sum(shelves.map(({ rows }) => rows)) > MOST_LOOSE_ROWS ? TIGHT_ROW_STEP : ROW_STEP;
  let top = 0;
  shelves.forEach((shelf, index) => {
    const foot = top + (shelf.rows - 1) * step;
    for (const spot of shelf.spots) Object.assign(spot, { x: spot.x + (width - shelf.width) / 2, y: foot - spot.row * step, shelf: index });
    top = foot + CARD_HEIGHT + SHELF_GAP;
  });
  return { spots, width, height: top - SHELF_GAP };
}
