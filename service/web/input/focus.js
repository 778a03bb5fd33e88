// Moves the focus by direction.

const STEPS = { left: -1, right: 1, up: -1, down: 1 };
const SCROLL_PX = 80;

export const isDirection = (command) => command in STEPS;

/** True in a frame that the visitor is not using, where taking the focus would take it from the site around. */
export const isBystander = () => window !== window.top && !document.hasFocus();

/** For `focusVisible` on a new table. A browser shows the ring on a fresh page, even on a phone that has no keys. */
export const ringOnArrival = () => (matchMedia("(pointer: coarse)").matches ? false : undefined);

const isSideways = (direction) => direction === "left" || direction === "right";

export const focusables = (scope) =>
  [...scope.querySelectorAll("a[href], button, input, select, summary")]
    .filter((element) => element.getClientRects().length && !element.matches("details:not([open]) > div *"));

/** The element after or before `from`, going round at the ends. */
export const beside = (elements, from, direction) =>
  elements.at((elements.indexOf(from) + STEPS[direction]) % elements.length);

/** Groups elements by the line on which they are laid out. Running animations do not affect it. */
export function rowsOf(elements) {
  const tops = [...new Set(elements.map((element) => element.offsetTop))];
  return tops.map((top) => elements.filter((element) => element.offsetTop === top));
}

function closest(elements, distance) {
  return elements.reduce((best, element) => (!best || distance(element) < distance(best) ? element : best), null);
}

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** The element whose corner is closest to a point, or null if there is none. */
export const nearest = (elements, { x, y }) =>
  closest(elements, (element) => Math.hypot(element.getBoundingClientRect().x - x, element.getBoundingClientRect().y - y));

/** Where a direction leads among rows of elements. A row that holds `favourite` is entered there. */
export function stepInRows(rows, from, direction, favourite) {
  const at = rows.findIndex((row) => row.includes(from));
  if (at < 0) return favourite ?? rows[0][0];
  if (isSideways(direction)) return beside(rows[at], from, direction);
  const row = rows[at + STEPS[direction]] ?? [from];
  return row.includes(favourite) ? favourite : closest(row, (element) => Math.abs(centre(element).x - centre(from).x));
}

/** For dialogs and the front page, which have no fixed rows. Long text scrolls by before the focus leaps it. */
export function steerWithin(scope, direction) {
  const [elements, from, step] = [focusables(scope), document.activeElement, STEPS[direction]];
  const isInside = elements.includes(from);
  if (isSideways(direction)) return (isInside ? beside(elements, from, direction) : elements[0])?.focus();
  const origin = isInside || scope.matches("dialog") ? centre(from) : { x: 0, y: -Infinity };
  const ahead = elements.filter((element) => (centre(element).y - origin.y) * step > 16);
  const next = origin.y === -Infinity
    ? elements[0]
    : closest(ahead, (element) => Math.abs(centre(element).y - origin.y) * 3 + Math.abs(centre(element).x - origin.x));
  if (next && Math.abs(centre(next).y - innerHeight / 2) < innerHeight / 2 + SCROLL_PX) next.focus();
  else (scope.matches("dialog") ? scope : window).scrollBy(0, step * SCROLL_PX);
}
