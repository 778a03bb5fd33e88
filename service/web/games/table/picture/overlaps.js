// What makes a picture true: each card overlaps its covers, and no card overlaps one that has nothing to do with it.

export const CARD_HEIGHT = 1.4;
/** Distances at which the lower of two cards shows, at which they still plainly overlap, and at which they no longer do. */
const [SHOWING, PLAINLY, BARELY] = [0.2, 0.85, 0.95];
const [SLACK, MOST_NUDGES] = [0.05, 300];

/** In cards: two that are less than 1 apart overlap. */
const distance = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y) / CARD_HEIGHT);

/** For each pair of spots, the least and the most distance that tell the truth. */
export const limitsOf = (hill) => hill.flatMap((a, index) => hill.slice(0, index).map((b) => ({
  a, b,
  least: a.under.has(b) || b.under.has(a) ? SHOWING : BARELY,
  most: a.covers.includes(b) || b.covers.includes(a) ? PLAINLY : Infinity,
})));

export const isKept = ({ a, b, least, most }) => least <= distance(a, b) && distance(a, b) <= most;

/** Moves both spots of a pair to a little within its limits. */
function mend({ a, b, least, most }) {
  // Two on the very same point have no direction in which to part.
  if (distance(a, b) === 0) a.x += SLACK;
  const apart = distance(a, b);
  const share = (Math.min(Math.max(apart, least + SLACK), most - SLACK) / apart - 1) / 2;
  const [x, y] = [(a.x - b.x) * share, (a.y - b.y) * share];
  a.x += x;
  a.y += y;
  b.x -= x;
  b.y -= y;
}

/** Mending one pair may spoil another, so this goes round many times, and may fail. */
export function nudge(limits) {
  for (let round = 0; round < MOST_NUDGES && !limits.every(isKept); round++) limits.forEach(mend);
}
