// Asks /solve about a position and puts the answer into words.

import { ApiError, solve } from "../api.js";
import { count } from "../words.js";

/**
 * The last clearing line given. While the player follows it, hints keep to it and need no request.
 * Its first `from` moves were the player's own, so it is no guide before that point.
 */
let known = { key: null, line: [], from: 0 };

const same = (game, a, b) => JSON.stringify(game.toApi(a)) === JSON.stringify(game.toApi(b));

function deadEnd(game, advice, canMove) {
  const { verdict, undo, undo_exact: isFewest = true } = advice;
  const state = verdict === "unknown" ? "No way to clear it was found from here." : "Dead end.";
  const outlook = canMove && game.fallback(advice);
  const remedy = undo !== null && (isFewest
    ? `Take back ${count(undo, "move")} and it can be cleared.`
    : `It can be cleared ${count(undo, "move")} back, perhaps fewer.`);
  return [state, remedy, outlook].filter(Boolean).join(" ");
}

/** Gives `{text, move, undo}`: a move to point at, and a number of moves to take back, where there are any. */
export async function askForHint(attempt) {
  const { game, position, rule, current: { seed } } = attempt;
  const [moves, key] = [[...attempt.moves], `${seed}/${rule}`];
  if (known.key !== key || moves.length < known.from || !same(game, moves, known.line.slice(0, moves.length))) {
    let advice;
    try {
      advice = await solve(game, seed, moves, rule);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const cause = error.status === 503 ? "the solver is busy" : "the service is not answering";
      return { text: `Hints are unavailable: ${cause}. You can play on.`, failed: true };
    }
    const line = game.fromApi(advice.solution ?? []);
    if (advice.verdict !== "clearable") return { text: deadEnd(game, advice, line.length > 0), move: line[0], undo: advice.undo };
    known = { key, line: [...moves, ...line], from: moves.length };
  }
  const move = known.line[moves.length];
  return { text: `Hint: ${game.describe(position, move)}.`, move };
}
