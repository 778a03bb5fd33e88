// Asks /solve about a position and puts the answer into words.

import { ApiError, solve } from "../api.js";
import { count } from "../words.js";

/**
 * The last clearing line given, and the deal, with its rule, that it is for. While the player follows it, hints keep to
 * it and need no request. Its first `from` moves were the player's own, so it is no guide before that point.
 */
let known = { deal: null, line: [], from: 0 };

const same = (game, a, b) => JSON.stringify(game.toApi(a)) === JSON.stringify(game.toApi(b));

function deadEnd({ game, deal }, advice, canMove) {
  const { verdict, undo, undo_exact: isFewest = true } = advice;
  const state = verdict === "unknown" ? "No way to clear it was found from here." : "Dead end.";
  const outlook = canMove && game.fallback(advice);
  const remedy = undo !== null && (isFewest
    ? `Take back ${count(undo, "move")} and it can be cleared.`
    : `It can be cleared ${count(undo, "move")} back, perhaps fewer.`);
  // A level of the player's own that could be cleared has a way back, even if that is past the solver's budget.
  const excuse = undo === null && deal.verdict === "clearable" && "How many moves to take back was not worked out.";
  return [state, remedy, excuse, outlook].filter(Boolean).join(" ");
}

/** Gives `{text, move, undo}`: a move to point at, and a number of moves to take back, where there are any. */
export async function askForHint(attempt) {
  const { game, position, rule, moves, current: deal } = attempt;
  if (known.deal !== deal || moves.length < known.from || !same(game, moves, known.line.slice(0, moves.length))) {
    let advice;
    try {
      advice = await solve(game, deal, moves, rule);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const cause = error.status === 503 ? "the solver is busy" : "the service is not answering";
      return { text: `Hints are unavailable: ${cause}. You can play on.`, failed: true };
    }
    const line = game.fromApi(advice.solution ?? []);
    if (advice.verdict !== "clearable") return { text: deadEnd(attempt, advice, line.length > 0), move: line[0], undo: advice.undo };
    known = { deal, line: [...moves, ...line], from: moves.length };
  }
  const move = known.line[moves.length];
  return { text: `Hint: ${game.describe(position, move)}.`, move };
}
