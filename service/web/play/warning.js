// Finds out that a deal can no longer be cleared, without holding up play. /solve is asked about the position on
// the table while the player thinks, and its safe moves then judge the next move at once.
// Silence means that the deal is safe, so the player is also told whenever that is not known.

import { ApiError, solve } from "../api.js";
import { count } from "../words.js";

/** nginx allows an address three searches a second, and hints need some of them. */
const GAP_MS = 400;
const GAP_AFTER_FAILURE_MS = 5000;
/** An answer that takes longer than this is as good as none. */
const LATE_MS = 3000;

const STOPPED = "Warnings have stopped until the service answers. The deal may be lost.";
const DOUBTS = {
  unknown: "Whether the deal can still be cleared was not worked out.",
  unclearable: "The deal can no longer be cleared.",
};

/** The name of the position after these moves. */
const nameOf = ({ rule, moves }, made = moves) => [rule, ...made].join();

/** For the games of one deal. `watched()` gives the attempt to warn of, or false. `onNews` is called when its warning changes. */
export function createLookout(watched, onNews) {
  const verdicts = new Map();
  /** Positions that cannot be cleared, though the one before could. */
  const lost = new Set();
  let isAsking = false;
  let hasStopped = false;

  function movesSinceLost(attempt) {
    const { moves } = attempt;
    const losing = moves.findIndex((_, index) => lost.has(nameOf(attempt, moves.slice(0, index + 1))));
    return losing < 0 ? 0 : moves.length - losing;
  }

  /** Gives `{text, undo}`: what to say, if anything, and how many moves to take back, if that is known. */
  function warning() {
    const attempt = watched();
    const undo = attempt && movesSinceLost(attempt);
    if (undo) return { undo, text: `${undo === 1 ? "That move lost the deal" : `The deal was lost ${count(undo, "move")} ago`}: it can no longer be cleared.` };
    const verdict = attempt && verdicts.get(nameOf(attempt));
    return { text: verdict ? DOUBTS[verdict] : attempt && hasStopped && STOPPED };
  }

  function note(change) {
    const before = warning().text || "";
    change();
    if ((warning().text || "") !== before) onNews();
  }

  function learn(attempt, { verdict, safe, undo }) {
    const { game, moves } = attempt;
    hasStopped = false;
    verdicts.set(nameOf(attempt), verdict);
    if (undo) lost.add(nameOf(attempt, moves.slice(0, moves.length - undo + 1)));
    // `safe` is null if it was past the solver's budget.
    if (verdict === "clearable" && safe) {
      const losing = game.legalMoves(attempt.position).filter((move) => !game.fromApi(safe).includes(move));
      for (const move of losing) lost.add(nameOf(attempt, [...moves, move]));
    }
  }

  const stop = () => note(() => (hasStopped = true));

  /** One request at a time, about the newest position. Its answer also covers those that a fast player skipped. */
  async function ask() {
    const attempt = watched();
    isAsking = attempt && !verdicts.has(nameOf(attempt)) && !movesSinceLost(attempt);
    if (!isAsking) return;
    const [started, late] = [performance.now(), setTimeout(stop, LATE_MS)];
    try {
      const advice = await solve(attempt.game, attempt.current, attempt.moves, attempt.rule);
      note(() => learn(attempt, advice));
      setTimeout(ask, started + GAP_MS - performance.now());
    } catch (error) {
      stop();
      setTimeout(ask, GAP_AFTER_FAILURE_MS);
      if (!(error instanceof ApiError)) throw error;
    } finally {
      clearTimeout(late);
    }
  }

  return { warning, follow: () => isAsking || ask() };
}
