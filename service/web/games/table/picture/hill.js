// Finds an {x, y} for each spot of a hill from its covers alone. It tries the ways in which tables are usually built,
// and keeps the first that is true. If none is, the cards lie apart, so that nothing seems to cover what it does not.

import { sum } from "../../../play/attempt.js";
import { CARD_HEIGHT, isKept, limitsOf, nudge } from "./overlaps.js";

/** How far a row shows above the next, and a card of a ring beside the next. */
const STEP = 0.72;
const SWEEPS = 6;
/** Nudging is slow, so only this many plans get it. */
const PLANS_NUDGED = 12;
/** For cards that lie apart. A phone has room for this many in a row. */
const [APART_ACROSS, APART_STEP] = [10, 1.5];

const mean = (numbers) => sum(numbers) / numbers.length;
const linksOf = (spot) => [...spot.covers, ...spot.hides];

/** The spots that hang together with this one, the nearest first, each with its number of steps from it. */
export function reachedFrom(first, next = linksOf) {
  const reached = new Map([[first, 0]]);
  for (const [spot, steps] of reached) next(spot).forEach((other) => reached.has(other) || reached.set(other, steps + 1));
  return reached;
}

// A plan is a Map from each spot to its row, counted downwards. Each row starts out in the Map's order.

/** Each card lies above those that cover it, which gives TriPeaks its peaks. */
function peaksPlan(hill) {
  const rows = new Map();
  const coversFirst = hill.toSorted((a, b) => a.under.size - b.under.size);
  for (const spot of coversFirst) rows.set(spot, Math.min(1, ...spot.covers.map((cover) => rows.get(cover))) - 1);
  // A card rises until it touches one that it covers.
  for (const spot of coversFirst.toReversed()) if (spot.hides.length) rows.set(spot, Math.max(...spot.hides.map((each) => rows.get(each))) + 1);
  return new Map(hill.map((spot) => [spot, rows.get(spot)]));
}

/** As `peaks`, but where two peaks stand on the same cards, the second hangs below them. That makes diamonds. */
function hangingPlan(peaks) {
  const [plan, standing] = [new Map(peaks), []];
  let left = [...peaks.keys()].filter((spot) => peaks.get(spot) < 0);
  while (left.length) {
    const peak = [...reachedFrom(left[0], (spot) => linksOf(spot).filter((other) => left.includes(other))).keys()];
    const base = new Set(peak.flatMap(({ covers }) => covers));
    if (standing.some((other) => [...base].filter((spot) => other.has(spot)).length > 1)) peak.forEach((spot) => plan.set(spot, -peaks.get(spot)));
    else standing.push(base);
    left = left.filter((spot) => !peak.includes(spot));
  }
  return plan;
}

function* plansFor(hill) {
  const peaks = peaksPlan(hill);
  const spreads = hill.map((spot) => reachedFrom(spot));
  for (const plan of [peaks, hangingPlan(peaks)]) {
    yield plan;
    // Places are usually numbered from left to right. In case they are not, a start from each card is tried as well.
    for (const spread of spreads) yield new Map([...spread.keys()].map((spot) => [spot, plan.get(spot)]));
  }
  // One card at the top, and the others as many rows down as they are steps from it.
  yield* spreads;
}

const rowsOf = (plan) => [...new Set(plan.values())].sort((a, b) => a - b).map((row) => [...plan.keys()].filter((spot) => plan.get(spot) === row));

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

function lineUp(rows, step) {
  rows.forEach((row, down) => row.forEach((spot, index) => Object.assign(spot, { x: index - row.length / 2, y: down * step })));
}

/** Pulls each card to the middle of its neighbours in the rows below, and then of those above, a few times over. */
function settle(plan) {
  const rows = rowsOf(plan);

  function pull(someRows, side) {
    for (const row of someRows) {
      for (const spot of row) {
        const pulling = linksOf(spot).filter(({ y }) => Math.sign(y - spot.y) === side);
        if (pulling.length) spot.x = mean(pulling.map(({ x }) => x));
      }
      part(row);
    }
  }

  lineUp(rows, STEP);
  pull(rows.toReversed(), 1);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    pull(rows, -1);
    pull(rows.toReversed(), 1);
  }
}

/** For a hill in which every card has two neighbours. */
function layRing(hill) {
  const ring = [hill[0]];
  while (ring.length < hill.length) ring.push(linksOf(ring.at(-1)).find((spot) => !ring.includes(spot)));
  const radius = STEP / 2 / Math.sin(Math.PI / ring.length);
  ring.forEach((spot, index) => {
    const angle = (2 * Math.PI * index) / ring.length;
    Object.assign(spot, { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) * CARD_HEIGHT });
  });
}

/** Gives whether the picture is true. */
export function layHill(hill) {
  const [limits, plans] = [limitsOf(hill), [...plansFor(hill)]];
  const tries = [
    hill.every((spot) => linksOf(spot).length === 2) ? () => layRing(hill) : [],
    plans.map((plan) => () => settle(plan)),
    plans.filter((_, index) => index % Math.ceil(plans.length / PLANS_NUDGED) === 0).map((plan) => () => (settle(plan), nudge(limits))),
  ];
  if (tries.flat().some((lay) => (lay(), limits.every(isKept)))) return true;
  const wrap = (row) => (row.length ? [row.slice(0, APART_ACROSS), ...wrap(row.slice(APART_ACROSS))] : []);
  lineUp(rowsOf(peaksPlan(hill)).flatMap(wrap), APART_STEP);
  return false;
}
