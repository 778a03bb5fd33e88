// Sends commands from the keyboard and controller to the top dialog, or else to the page.

import { topDialog } from "../dialog.js";
import { isDirection, steerWithin } from "./focus.js";
import { watchGamepads } from "./gamepad.js";
import { watchTaps } from "./taps.js";

const KEYS = {
  arrowleft: "left", arrowright: "right", arrowup: "up", arrowdown: "down",
  " ": "act", escape: "cancel", z: "stock", c: "undo", h: "hint", p: "pause",
};

let pageCommands = null;

/** `commands` maps names to functions, and has `steer(direction)` for the four directions. */
export function setCommands(commands) {
  pageCommands = commands;
}

function run(command) {
  // Browsers do not count a controller as a reason to show the focus ring.
  document.documentElement.classList.add("steering");
  const dialog = topDialog();
  const commands = dialog ? { back: dialog.close, ...dialog.commands } : pageCommands;
  if (command === "act" && document.activeElement !== document.body) document.activeElement.click();
  else if (!isDirection(command)) commands?.[command]?.();
  else if (commands?.steer) commands.steer(command);
  else steerWithin(dialog?.element ?? document.body, command);
}

/** Where the layout has no Latin letters, a key means the letter that a US keyboard has in its place. */
const keyOf = ({ key, code }) => (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();

function onKey(event) {
  // A held Enter would press the focused button again and again, and then whichever gets the focus next.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea")) return;
  const command = KEYS[keyOf(event)];
  const pressesLink = command === "act" && event.target.matches("a[href]");
  if (!command || !(topDialog() || pageCommands || pressesLink)) return;
  // The browser itself presses a focused button and closes a dialog.
  if ((command === "act" && event.target.matches("button")) || (command === "cancel" && topDialog())) return;
  // Space on a dialog's text scrolls it.
  if (command === "act" && topDialog() && !pressesLink) return;
  event.preventDefault();
  if (!event.repeat || isDirection(command) || command === "undo") run(command);
}

export function startControls() {
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", () => document.documentElement.classList.remove("steering"));
  watchGamepads(run);
  watchTaps();
}
