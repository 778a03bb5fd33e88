// Finds out that a deal can no longer be cleared, without holding up play. /solve is asked about the position on
// the table while the player thinks, and its safe moves then judge the next move at once.

import { ApiError, solve } from "../api.js";

/** nginx allows an address three searches a second, and hints need some of them. */
const GAP_MS = 400;
const GAP_AFTER_FAILURE_MS = 5000;
const MOVES = [..."1234567S"];

/** A position's name. It starts with the names of all the positions before it. */
const nameOf = ({ rule, moves }) => `${rule}/${moves.join("")}`;

/** For the games of one deal. `onNews` is called whenever more is known. */
export function createLookout(onNews) {
  const answered = new Set();
  /** Positions that cannot be cleared, though the one before could. */
  const lost = new Set();
  let wanted = null;
  let isAsking = false;

  function movesSinceLost(attempt) {
    const name = nameOf(attempt);
    const first = [...lost].find((each) => name.startsWith(each));
    return first ? name.length - first.length + 1 : 0;
  }

  async function learn(attempt) {
    const { verdict, safe, undo } = await solve(attempt.game, attempt.current.seed, attempt.moves, attempt.rule);
    const name = nameOf(attempt);
    answered.add(name);
    if (verdict === "clearable") MOVES.filter((move) => !safe.includes(move)).forEach((move) => lost.add(name + move));
    else if (undo) lost.add(name.slice(0, name.length - undo + 1));
    onNews();
  }

  /** One request at a time, about the newest position. Its answer also covers those that a fast player skipped. */
  async function ask() {
    const attempt = wanted;
    wanted = null;
    isAsking = Boolean(attempt) && !answered.has(nameOf(attempt)) && !movesSinceLost(attempt);
    if (!isAsking) return;
    const started = performance.now();
    try {
      await learn(attempt);
      setTimeout(ask, started + GAP_MS - performance.now());
    } catch (error) {
      setTimeout(ask, GAP_AFTER_FAILURE_MS);
      if (!(error instanceof ApiError)) throw error;
    }
  }

  return {
    /** How many moves must be taken back before the deal can be cleared; 0 unless it is known to be lost. */
    movesSinceLost,

    follow(attempt) {
      wanted = attempt;
      if (!isAsking) ask();
    },
  };
}
