// Where a table's cards are drawn. A picture is {spots, width, height, cardHeight, gap, isTrue}, in card widths from
// its top left corner. A spot is a place's {x, y, angle, layer, shelf}: its centre, its degrees clockwise, its rank in
// the order of painting, and the group of cards that it is in. `gap` is how much smaller than its spot a card is drawn.
// In a picture that `isTrue`, cards overlap where one covers another and nowhere else.

import { fromCoordinates } from "./coordinates.js";
import { fromCovers } from "./shelves.js";

/** For each place, all those that must go before it: its covers, their covers, and so on. */
function buriedUnder(coveredBy) {
  return coveredBy.map((covers) => {
    const found = new Set(covers);
    for (const cover of found) coveredBy[cover].forEach((next) => found.add(next));
    return found;
  });
}

/** The ways to draw a layout, the widest first. */
export function picturesOf(layout) {
  const under = buriedUnder(layout.covered_by);
  return layout.at ? [fromCoordinates(layout, under)] : fromCovers(under);
}
