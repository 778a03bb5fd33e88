// Plays the solver's line on the table, with buttons to pause and step.

import { button, icon, iconButton } from "../buttons.js";
import { topDialog } from "../dialog.js";
import { fill } from "../dom.js";

const PACE_MS = 750;

/** `show(position, move, text)` draws a step; `leave()` is called when the player has seen enough. */
export function startWatching({ game, start, line, show, leave }) {
  const positions = [start];
  for (const move of line) positions.push(game.rules.play(positions.at(-1), move));
  let at = 0;
  let timer = null;

  function goTo(index) {
    const move = index === at + 1 ? line[at] : undefined;
    at = index;
    show(positions[at], move, `The solver’s line: move ${at} of ${line.length}.`);
    if (at === line.length) setRunning(false);
  }

  function setRunning(running) {
    clearInterval(timer);
    timer = running ? setInterval(() => (topDialog() ? setRunning(false) : goTo(at + 1)), PACE_MS) : null;
    fill(toggleButton, icon(running ? "pause" : "play"), running ? "Pause" : "Play");
  }

  function toggle() {
    if (at === line.length) goTo(0);
    setRunning(timer === null);
  }

  function step(by) {
    setRunning(false);
    if (positions[at + by]) goTo(at + by);
  }

  const toggleButton = button("", toggle);
  goTo(0);
  setRunning(line.length > 0);
  return {
    toggle,
    stop: () => setRunning(false),
    buttons: [
      iconButton("back", "Previous move", () => step(-1)),
      toggleButton,
      iconButton("forward", "Next move", () => step(1)),
      button("Done", leave, { primary: true }),
    ],
  };
}
