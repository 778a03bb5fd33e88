// Saved games and results. Each has a key of its own, so two tabs never overwrite each other's.
// Anything that does not have the expected shape is passed over. docs/client.md describes the format.

import { isDate, isNumber } from "./links.js";
import { read, readAll, remove, write } from "./storage.js";

/** Per game, the latest kept. Results are never dropped. */
const SAVES_KEPT = 100;

const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isListOf = (list, test, most) => Array.isArray(list) && list.length > 0 && list.length <= most && list.every(test);

const isRecord = (game, record) =>
  typeof record?.id === "string" &&
  (record.source?.date === undefined ? isNumber(record.source?.number) : isDate(record.source.date)) &&
  (game.stockRules?.includes(record.rule) ?? record.rule === undefined) &&
  isCount(record.at);

const isSave = (game, save) =>
  isRecord(game, save) && isListOf(save.moves, Array.isArray, game.dealsInRound) && isCount(save.hints);

const isResult = (game, result) => isRecord(game, result) && isListOf(result.scores, isCount, game.dealsInRound);

const saveKey = (game, source) => `save/${game.name}/${source.date ?? source.number}`;

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function loadSave(game, source) {
  const save = read(saveKey(game, source));
  return isSave(game, save) ? save : null;
}

/** Latest first. */
const saves = (game) =>
  readAll(`save/${game.name}/`).filter((save) => isSave(game, save)).sort((a, b) => b.at - a.at);

export const isUnderWay = (save) =>
  Boolean(save) && !save.over && (save.moves[0].length > 0 || save.moves.length > 1 || save.ended);

export const savesUnderWay = (game) => saves(game).filter(isUnderWay);

export function storeSave(game, save) {
  const key = saveKey(game, save.source);
  const isNew = read(key) === undefined;
  write(key, save);
  if (isNew) for (const old of saves(game).slice(SAVES_KEPT)) remove(saveKey(game, old.source));
}

export const results = (game) => readAll(`result/${game.name}/`).filter((result) => isResult(game, result));

const isWhole = (game, result) => result.scores.length === game.dealsInRound;

/** A game that is taken back and finished again counts once, at the better of its scores. */
export function storeResult(game, result) {
  const key = `result/${game.name}/${result.id}`;
  const old = read(key);
  const oldStands = isResult(game, old) && isWhole(game, old) && game.isBetter(sum(old.scores), sum(result.scores));
  if (!oldStands) write(key, result);
}

/** The best total among these results, or null. A round counts once all its deals are played. */
export function bestOf(game, some) {
  const totals = some.filter((result) => isWhole(game, result)).map((result) => sum(result.scores));
  return totals.reduce((best, total) => (best === null || game.isBetter(total, best) ? total : best), null);
}

/** Each stock rule has its own best; the counts cover both. */
export function standing(game, rule) {
  const all = results(game);
  return {
    best: bestOf(game, all.filter((result) => result.rule === rule)),
    deals: sum(all.map((result) => result.scores.length)),
    rounds: all.filter((result) => isWhole(game, result)).length,
    cleared: sum(all.map((result) => (isCount(result.cleared) ? result.cleared : 0))),
  };
}
