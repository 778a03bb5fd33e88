// Short animations. None runs when the player has asked for reduced motion, and play never waits for one.

import { h } from "./dom.js";
import { suitIcon } from "./cards/art.js";

const EASE = "cubic-bezier(.2, .7, .3, 1)";
const reduced = matchMedia("(prefers-reduced-motion: reduce)");

export const isStill = () => reduced.matches;

/** Runs `change`, then slides each element from where it was to where it is. */
export function glide(elements, change) {
  if (isStill()) return change();
  const before = elements.filter((element) => element.isConnected).map((element) => [element, element.getBoundingClientRect()]);
  for (const [element] of before) element.getAnimations().forEach((animation) => animation.cancel());
  change();
  const after = before.map(([element]) => element.getBoundingClientRect());
  before.forEach(([element, from], index) => {
    const to = after[index];
    const [x, y] = [from.x - to.x + (from.width - to.width) / 2, from.y - to.y + (from.height - to.height) / 2];
    if (!element.isConnected || Math.hypot(x, y) < 1) return;
    // The place that it goes to may be turned by an --angle.
    const start = `rotate(calc(-1 * var(--angle, 0deg))) translate(${x}px, ${y}px)`;
    element.animate({ transform: [start, "none"], zIndex: [5, 5] }, { duration: 230, easing: EASE });
  });
}

export function dealIn(elements) {
  if (isStill()) return;
  elements.forEach((element, index) =>
    element.animate(
      { opacity: [0, 1], scale: [0.85, 1] },
      { duration: 180, delay: (index * 320) / elements.length, easing: EASE, fill: "backwards" }));
}

export function turnUp(card) {
  if (!isStill()) card.animate({ scale: ["0 1", "1 1"] }, { duration: 220, easing: "ease-out" });
}

export function shake(element) {
  if (!isStill()) element.animate({ rotate: ["0deg", "-4deg", "4deg", "-2deg", "0deg"] }, 240);
}

function flash(parent, element, keyframes, timing) {
  parent.append(element);
  element.animate(keyframes, { fill: "both", ...timing }).onfinish = () => element.remove();
}

export function floatText(parent, text) {
  if (isStill()) return;
  parent.querySelector(".floating")?.remove();
  const label = h("span", { class: "floating", "aria-hidden": "true" }, text);
  flash(parent, label, { opacity: [1, 1, 0], translate: ["0 0", "0 -1.4em"] }, { duration: 750, easing: "ease-out" });
}

export function celebrate() {
  if (isStill()) return;
  for (let index = 0; index < 36; index++) {
    const [angle, reach] = [Math.random() * 2 * Math.PI, 20 + Math.random() * 35];
    const keyframes = {
      translate: ["0 0", `${Math.cos(angle) * reach}vmax ${Math.sin(angle) * reach}vmax`],
      rotate: ["0turn", `${Math.random() - 0.5}turn`],
      opacity: [1, 1, 0],
    };
    flash(document.body, h("span", { class: "confetti" }, suitIcon("CDHS"[index % 4])), keyframes, { duration: 1300, easing: "ease-out" });
  }
}
