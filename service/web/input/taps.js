// Keeps a tap from landing on something that appeared after the finger set off.
// Only the pointer is held back: keys, controllers and a script's click() always get through.

import { h } from "../dom.js";

/** The longest gap that phones take for a double tap. A player who means two taps on one spot is seldom faster. */
const DOUBLE_TAP_MS = 300;
/** The gap of a finger that bounces. A player who has seen the next card all along may tap for it soon after. */
export const BOUNCE_MS = 180;
/** A little longer than a double tap, since nobody can have aimed at a new screen by then. */
const NEW_SCREEN_MS = 400;
const FINGER_PX = 40;

const root = document.documentElement;
const isHeld = () => root.classList.contains("taps-held");
let lastTap = null;
let hold = null;

/** Ignores every tap for a moment, because the whole screen has changed. */
export function holdTaps(milliseconds = NEW_SCREEN_MS) {
  clearTimeout(hold?.timer);
  hold = { milliseconds, timer: setTimeout(() => root.classList.remove("taps-held"), milliseconds) };
  root.classList.add("taps-held");
}

/** Ignores a second tap on the element that handles this click, and on `others`, because something else is about to be there. */
export function shield({ detail, currentTarget }, others = [], milliseconds = DOUBLE_TAP_MS) {
  // Clicks from keys and scripts have a detail of 0.
  if (detail === 0) return;
  for (const { x, y, width, height } of [currentTarget, ...others].map((element) => element.getBoundingClientRect())) {
    const cover = h("div", { class: "shield", onmousedown: (event) => event.preventDefault() });
    Object.assign(cover.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    document.body.append(cover);
    setTimeout(() => cover.remove(), milliseconds);
  }
}

export function watchTaps() {
  addEventListener("pointerdown", ({ x, y }) => {
    // If there is no last tap, it was made on the page before this one.
    if (!isHeld() || !lastTap) lastTap = { x, y };
    // A finger that keeps drumming on one spot has not yet seen what is there.
    if (isHeld() && Math.hypot(x - lastTap.x, y - lastTap.y) < FINGER_PX) holdTaps(hold.milliseconds);
  });
  // An ignored tap would still take the focus away.
  addEventListener("mousedown", (event) => isHeld() && event.preventDefault());
}
