// What the saved results add up to: the best score, the counts, the place on a ladder and the streak.
// `all` is a game's `results`. Reading them is slow, so a page does it once for all of these.

import { daysBefore, today } from "./clock.js";
import { isSameSource, isSource } from "./links.js";
import { sum } from "./play/attempt.js";
import { latestFirst } from "./records.js";

const isWhole = (game, { scores }) => scores.length === game.dealsInRound;

/** The best total under one rule among these results, or null. A round counts once all its deals are played. */
export function bestOf(game, some, rule) {
  const finishes = some.flatMap((result) => [result, ...result.also]).filter((each) => each.rule === rule && isWhole(game, each));
  return finishes.map(({ scores }) => sum(scores)).reduce((best, total) => (best === null || game.isBetter(total, best) ? total : best), null);
}

export const resultsOf = (some, source) => some.filter((result) => isSameSource(result.source, source));

/** Each stock rule has its own best; the counts cover both. */
export function standing(game, all, rule) {
  return {
    best: bestOf(game, all, rule),
    deals: sum(all.map((result) => result.scores.length)),
    rounds: all.filter((result) => isWhole(game, result)).length,
    cleared: sum(all.map((result) => result.cleared)),
  };
}

/**
 * Where the player is on the ladder of one difficulty, or of the plain numbers: `source` is the first deal left to
 * finish from the one played last, and `at` is when that was played. Playing a finished deal again does not count,
 * and nor does a deal that follows no finished one, such as a random number or a friend's link.
 */
export function rung(game, all, underWay, difficulty) {
  const isOnLadder = ({ source }) => source.number && source.difficulty === difficulty;
  const whole = all.filter((result) => isOnLadder(result) && isWhole(game, result));
  // The results are latest first, so each number is left with its earliest.
  const finished = new Map(whole.map((result) => [result.source.number, result]));
  const unfinished = underWay.filter((save) => isOnLadder(save) && !finished.has(save.source.number));
  const [last] = latestFirst([...unfinished, ...finished.values()]).filter(({ source }) => source.number === 1 || finished.has(source.number - 1));
  let number = last?.source.number ?? 1;
  while (finished.has(number)) number++;
  return { source: { number: isSource(game, { number }) ? number : 1, difficulty }, at: last?.at ?? 0 };
}

/** Days in a row whose daily was begun on the day, and won in the game's own sense. Today's may still be to come. */
export function streak(game, all) {
  const dates = all.filter((result) => isWhole(game, result) && game.earnsDay(result) && result.begun <= result.source.date).map(({ source }) => source.date);
  const runs = new Map();
  for (const date of dates.sort()) runs.set(date, (runs.get(daysBefore(date, 1)) ?? 0) + 1);
  return { current: runs.get(today()) ?? runs.get(daysBefore(today(), 1)) ?? 0, longest: Math.max(0, ...runs.values()) };
}
