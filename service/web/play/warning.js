// Finds out that a deal can no longer be cleared, without holding up play. /solve is asked about the position on
// the table while the player thinks, and its safe moves then judge the next move at once.

import { ApiError, solve } from "../api.js";

/** nginx allows an address three searches a second, and hints need some of them. */
const GAP_MS = 400;
const GAP_AFTER_FAILURE_MS = 5000;

/** The name of the position after these moves. */
const nameOf = ({ rule, moves }, made = moves) => [rule, ...made].join();

/** For the games of one deal. `onNews` is called whenever more is known. */
export function createLookout(onNews) {
  const answered = new Set();
  /** Positions that cannot be cleared, though the one before could. */
  const lost = new Set();
  let wanted = null;
  let isAsking = false;

  function movesSinceLost(attempt) {
    const { moves } = attempt;
    const losing = moves.findIndex((_, index) => lost.has(nameOf(attempt, moves.slice(0, index + 1))));
    return losing < 0 ? 0 : moves.length - losing;
  }

  async function learn(attempt) {
    const { game, moves } = attempt;
    const { verdict, safe, undo } = await solve(game, attempt.current, moves, attempt.rule);
    answered.add(nameOf(attempt));
    if (undo) lost.add(nameOf(attempt, moves.slice(0, moves.length - undo + 1)));
    // `safe` is null if it was past the solver's budget.
    if (verdict === "clearable" && safe) {
      const losing = game.legalMoves(attempt.position).filter((move) => !game.fromApi(safe).includes(move));
      for (const move of losing) lost.add(nameOf(attempt, [...moves, move]));
    }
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
