// Saved games and results. Each has a key of its own, so that two tabs never overwrite each other's.
// Anything that does not have the expected shape is passed over. docs/client.md describes the format.

import { isSameSource, isSource, sourceKey } from "./links.js";
import { sum } from "./play/attempt.js";
import { chosenRule } from "./settings.js";
import { read, readAll, remove, write } from "./storage.js";

/** Per game, besides the unfinished ones. Those and the results are never dropped. */
const SAVES_KEPT = 100;

/** crypto.randomUUID would need HTTPS, which a service on a home network may not have. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isListOf = (list, test, most) => Array.isArray(list) && list.length > 0 && list.length <= most && list.every(test);
const listOrNone = (value) => (Array.isArray(value) ? value : []);
const hasRule = (game, record) => game.stockRules?.includes(record?.rule) ?? record?.rule === undefined;
const hasScores = (game, record) => hasRule(game, record) && isListOf(record?.scores, isCount, game.dealsInRound);

const isRecord = (game, record) =>
  typeof record?.id === "string" && isSource(game, record.source) && hasRule(game, record) && isCount(record.at);

/** Null if the value is not a save. Fields that the first release did not write may be missing. */
function asSave(game, save) {
  if (!isRecord(game, save) || !isListOf(save.moves, Array.isArray, game.dealsInRound) || !isCount(save.hints)) return null;
  return {
    ...save,
    par: isCount(save.par) ? save.par : undefined,
    hinted: listOrNone(save.hinted),
    finish: Array.isArray(save.finish) || save.finish === null ? save.finish : undefined,
    bests: listOrNone(save.bests).map((best) => asSave(game, best)).filter((best) => best?.par !== undefined),
  };
}

function asResult(game, result) {
  if (!isRecord(game, result) || !hasScores(game, result)) return null;
  const also = listOrNone(result.also).filter((other) => hasScores(game, other));
  return { ...result, also, cleared: isCount(result.cleared) ? result.cleared : 0 };
}

const latestFirst = (records) => records.filter(Boolean).sort((a, b) => b.at - a.at);
const saveKey = (game, source) => `save/${game.name}/${sourceKey(source)}`;
const saves = (game) => latestFirst(readAll(`save/${game.name}/`).map((save) => asSave(game, save)));

export const loadSave = (game, source) => asSave(game, read(saveKey(game, source)));

export const results = (game) => latestFirst(readAll(`result/${game.name}/`).map((result) => asResult(game, result)));

/** True also of a game that was finished, or given a hint, and has no moves at present. */
export const isBegun = (save) =>
  Boolean(save && (save.moves[0].length || save.moves.length > 1 || save.ended || save.finish || save.hints));

export const isUnderWay = (save) => isBegun(save) && !save.over;

export const savesUnderWay = (game) => saves(game).filter(isUnderWay);

/** The rule under which a deal opens: that of a game already begun, else the one asked for, else the player's setting. */
export function openingRule(game, source, asked) {
  const save = loadSave(game, source);
  return isBegun(save) ? save.rule : (asked ?? chosenRule(game));
}

/** The only way in which a game is written, so that its save and its result cannot disagree. */
export function store(attempt, at) {
  const { game, id, source } = attempt;
  const [key, resultKey] = [saveKey(game, source), `result/${game.name}/${id}`];
  const result = attempt.toResult(at, asResult(game, read(resultKey)));
  if (result) write(resultKey, result);
  const isNew = read(key) === undefined;
  write(key, attempt.toSave(at));
  if (!isNew) return;
  for (const old of saves(game).filter((save) => !isUnderWay(save)).slice(SAVES_KEPT)) remove(saveKey(game, old.source));
}

const isWhole = (game, { scores }) => scores.length === game.dealsInRound;

/** The best total under one rule among these results, or null. A round counts once all its deals are played. */
export function bestOf(game, some, rule) {
  const finishes = some.flatMap((result) => [result, ...result.also]).filter((each) => each.rule === rule && isWhole(game, each));
  return finishes.map(({ scores }) => sum(scores)).reduce((best, total) => (best === null || game.isBetter(total, best) ? total : best), null);
}

export const resultsOf = (some, source) => some.filter((result) => isSameSource(result.source, source));

/** Each stock rule has its own best; the counts cover both. */
export function standing(game, rule) {
  const all = results(game);
  return {
    best: bestOf(game, all, rule),
    deals: sum(all.map((result) => result.scores.length)),
    rounds: all.filter((result) => isWhole(game, result)).length,
    cleared: sum(all.map((result) => result.cleared)),
  };
}

/**
 * Where the player is on the ladder of one difficulty, or of the plain numbers: `source` is the first deal
 * left to finish from the one played last, and `at` is when that was played.
 */
export function rung(game, difficulty) {
  const isOnLadder = ({ source }) => source.number && source.difficulty === difficulty;
  const finished = results(game).filter((result) => isOnLadder(result) && isWhole(game, result));
  const unfinished = savesUnderWay(game).filter(isOnLadder);
  const [last] = latestFirst([...unfinished, ...finished]);
  const numbers = new Set(finished.map(({ source }) => source.number));
  let number = last?.source.number ?? 1;
  if (!unfinished.includes(last)) while (numbers.has(number)) number++;
  return { source: { number: isSource(game, { number }) ? number : 1, difficulty }, at: last?.at ?? 0 };
}
