// The picture of a layout that has `at`.

/** Cards that can be free together may lie on each other. One that shows less of itself than this is slid out. */
const [LEAST_SHOWN, SLIDE] = [0.3, 0.1];
/** Enough to pass 64 cards. A huge coordinate would not change by a slide, and so slide for ever. */
const MOST_SLIDES = 640;
/** Points spread evenly over a card, in parts of its width and height from its centre. */
const FIFTHS = [-0.4, -0.2, 0, 0.2, 0.4];
const POINTS = FIFTHS.flatMap((x) => FIFTHS.map((y) => [x, y]));
const CORNERS = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

function turn(x, y, degrees) {
  const [sin, cos] = [Math.sin, Math.cos].map((of) => of((degrees * Math.PI) / 180));
  return [x * cos - y * sin, x * sin + y * cos];
}

export function fromCoordinates({ at, card_size: [unit, tall] }, under) {
  const cardHeight = tall / unit;
  const spots = at.map(({ x, y, layer = 0, angle = 0 }, place) => ({ x: x / unit, y: y / unit, layer, angle, place, shelf: 0 }));
  // Within a layer a card lies on those to its left, which leaves their ranks showing.
  const upwards = spots.toSorted((a, b) => a.layer - b.layer || a.x - b.x || a.y - b.y);
  upwards.forEach((spot, layer) => (spot.layer = layer));

  const pointsOn = (spot, parts) =>
    parts.map(([x, y]) => turn(x, y * cardHeight, spot.angle)).map(([x, y]) => ({ x: spot.x + x, y: spot.y + y }));

  function hides(spot, point) {
    const [x, y] = turn(point.x - spot.x, point.y - spot.y, -spot.angle);
    return Math.abs(x) < 0.5 && Math.abs(y) < cardHeight / 2;
  }

  for (const spot of upwards.toReversed()) {
    const rivals = upwards.slice(spot.layer + 1).filter(({ place }) => !under[spot.place].has(place) && !under[place].has(spot.place));
    const shown = () => pointsOn(spot, POINTS).filter((point) => !rivals.some((rival) => hides(rival, point))).length / POINTS.length;
    for (let slides = 0; slides < MOST_SLIDES && shown() < LEAST_SHOWN; slides++) spot.x -= SLIDE;
  }

  const corners = spots.flatMap((spot) => pointsOn(spot, CORNERS));
  const [width, height] = ["x", "y"].map((axis) => {
    const edges = corners.map((corner) => corner[axis]);
    for (const spot of spots) spot[axis] -= Math.min(...edges);
    return Math.max(...edges) - Math.min(...edges);
  });
  return { spots, width, height, cardHeight, gap: 0, isTrue: true };
}
