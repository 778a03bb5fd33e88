// The pictures of a layout that has only `covered_by`. Cards that hang together make a hill, which is never cut.
// Hills stand side by side on as many shelves as suit the screen.

import { layHill, reachedFrom } from "./hill.js";
import { CARD_HEIGHT } from "./overlaps.js";

const SHELF_GAP = 0.15;
const CARD_GAP = 0.06;

/** A spot for each place, with its `covers` and the spots that it `hides`. A cover that another implies is left out. */
function link(under) {
  const spots = under.map((_, place) => ({ place }));
  for (const spot of spots) {
    const all = [...under[spot.place]];
    spot.under = new Set(all.map((place) => spots[place]));
    spot.covers = all.filter((place) => !all.some((other) => under[other].has(place))).map((place) => spots[place]);
  }
  for (const spot of spots) spot.hides = spots.filter(({ covers }) => covers.includes(spot));
  return spots;
}

function hillsOf(spots) {
  if (!spots.length) return [];
  const hill = reachedFrom(spots[0]);
  return [spots.filter((spot) => hill.has(spot)), ...hillsOf(spots.filter((spot) => !hill.has(spot)))];
}

function measure(hill) {
  const isTrue = layHill(hill);
  const [xs, ys] = [hill.map(({ x }) => x), hill.map(({ y }) => y)];
  const [left, foot] = [Math.min(...xs) - 0.5, Math.max(...ys) + CARD_HEIGHT / 2];
  return { hill, isTrue, left, foot, width: Math.max(...xs) + 0.5 - left, height: foot - Math.min(...ys) + CARD_HEIGHT / 2 };
}

/** Starts another shelf whenever one would be more than `across` cards wide. */
function shelve(hills, across) {
  const shelves = [];
  for (const hill of hills) {
    if (!shelves.length || shelves.at(-1).width + hill.width > across) shelves.push({ hills: [], width: 0, height: 0 });
    const shelf = shelves.at(-1);
    shelf.hills.push({ ...hill, start: shelf.width });
    Object.assign(shelf, { width: shelf.width + hill.width, height: Math.max(shelf.height, hill.height) });
  }
  const [spots, width] = [[], Math.max(...shelves.map((shelf) => shelf.width))];
  let height = -SHELF_GAP;
  shelves.forEach((shelf, index) => {
    height += SHELF_GAP + shelf.height;
    for (const { hill, left, foot, start } of shelf.hills) {
      for (const { place, x, y, under } of hill) {
        // A card is under more cards than any of its covers is.
        spots[place] = { x: x - left + start + (width - shelf.width) / 2, y: y - foot + height, angle: 0, layer: 64 - under.size, shelf: index };
      }
    }
  });
  return { spots, width, height, cardHeight: CARD_HEIGHT, gap: CARD_GAP, isTrue: hills.every(({ isTrue }) => isTrue) };
}

export function fromCovers(under) {
  const hills = hillsOf(link(under)).map(measure);
  return under.map((_, fewer) => shelve(hills, under.length + 0.5 - fewer));
}
