// Sends commands from the keyboard and controller to the top dialog, or else to the page.

import { topDialog } from "../dialog.js";
import { isDirection, steerWithin } from "./focus.js";
import { watchGamepads } from "./gamepad.js";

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

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea")) return;
  const command = KEYS[event.key.toLowerCase()];
  if (!command || !(topDialog() || pageCommands)) return;
  // The browser itself presses a focused button and closes a dialog.
  if ((command === "act" && event.target !== document.body) || (command === "cancel" && topDialog())) return;
  event.preventDefault();
  if (!event.repeat || isDirection(command) || command === "undo") run(command);
}

export function startControls() {
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", () => document.documentElement.classList.remove("steering"));
  watchGamepads(run);
}
