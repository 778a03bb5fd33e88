// Turns controllers with the standard mapping into commands.

import { isDirection } from "./focus.js";

const BUTTONS = { 0: "act", 1: "back", 2: "stock", 3: "hint", 9: "pause", 12: "up", 13: "down", 14: "left", 15: "right" };
/** The stick engages further out than it lets go, so that a thumb on the threshold does not chatter. */
const [ENGAGE, RELEASE] = [0.6, 0.35];
const [FIRST_REPEAT_MS, REPEAT_MS] = [450, 140];
const LOOK_FOR_PAD_MS = 250;

function commandsHeld(pad, before) {
  const held = Object.keys(BUTTONS).filter((index) => pad.buttons[index]?.pressed).map((index) => BUTTONS[index]);
  const [x = 0, y = 0] = pad.axes;
  const direction = Math.abs(x) > Math.abs(y) ? (x < 0 ? "left" : "right") : y < 0 ? "up" : "down";
  if (Math.hypot(x, y) > (before.has(direction) ? RELEASE : ENGAGE)) held.push(direction);
  return held;
}

function connectedPads() {
  try {
    return [...navigator.getGamepads()].filter(Boolean);
  } catch {
    // A site can forbid controllers to its frames, and some browsers offer them only over HTTPS.
    return [];
  }
}

export function watchGamepads(run) {
  const repeatAt = new Map();
  // A button may still be down from the press that opened this page.
  let settled = false;

  function poll() {
    const pads = connectedPads();
    if (pads.length) requestAnimationFrame(poll);
    else setTimeout(poll, LOOK_FOR_PAD_MS);
    const held = new Set(pads.flatMap((pad) => commandsHeld(pad, repeatAt)));
    settled ||= held.size === 0;
    for (const command of repeatAt.keys()) if (!held.has(command)) repeatAt.delete(command);
    for (const command of settled ? held : []) {
      const isFresh = !repeatAt.has(command);
      if (!isFresh && !(isDirection(command) && performance.now() >= repeatAt.get(command))) continue;
      run(command);
      repeatAt.set(command, performance.now() + (isFresh ? FIRST_REPEAT_MS : REPEAT_MS));
    }
  }

  poll();
}
