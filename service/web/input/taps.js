// Keeps a tap from landing on something that appeared after the finger set off.
// Only the pointer is held back: keys, controllers and a script's click() always get through.

import { h } from "../dom.js";

/** A little longer than the gap in a double tap. */
const DOUBLE_TAP_MS = 400;
const FINGER_PX = 40;

const root = document.documentElement;
const isHeld = () => root.classList.contains("taps-held");
let lastTap = null;
let hold = null;

/** Ignores every tap for a moment, because the whole screen has changed. Resolves when that is over. */
export function holdTaps(milliseconds = DOUBLE_TAP_MS) {
  clearTimeout(hold?.timer);
  const waiting = hold?.waiting ?? [];
  const timer = setTimeout(() => {
    hold = null;
    root.classList.remove("taps-held");
    waiting.forEach((resolve) => resolve());
  }, milliseconds);
  hold = { timer, milliseconds, waiting };
  root.classList.add("taps-held");
  return new Promise((resolve) => waiting.push(resolve));
}

/** Ignores a second tap on the place where `element` is, because something else is about to be there. */
export function shield(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const cover = h("div", { class: "shield", onmousedown: (event) => event.preventDefault() });
  Object.assign(cover.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  document.body.append(cover);
  setTimeout(() => cover.remove(), DOUBLE_TAP_MS);
}

/** Goes to another page, once a second tap could no longer land on it. */
export const leaveFor = (address) => holdTaps().then(() => location.assign(address));

export function watchTaps() {
  addEventListener("pointerdown", ({ x, y }) => {
    if (!isHeld()) lastTap = { x, y };
    // A finger that keeps drumming on one spot has not yet seen what is there.
    else if (lastTap && Math.hypot(x - lastTap.x, y - lastTap.y) < FINGER_PX) holdTaps(hold.milliseconds);
  });
  // An ignored tap would still take the focus away.
  addEventListener("mousedown", (event) => isHeld() && event.preventDefault());
}
