// Saved games and results. Each has a key of its own, so that two tabs never overwrite each other's.
// Anything that does not have the expected shape is passed over. docs/client.md describes the format.

import { dateAt } from "./clock.js";
import { isDate, isSource, sourceKey } from "./links.js";
import { chosenRule } from "./settings.js";
import { read, readAll, remove, write } from "./storage.js";

/** Per game, besides the unfinished ones. Those and the results are never dropped. */
const SAVES_KEPT = 100;
/** Releases before 0.3 did not note when a game was begun. It is taken to be this long before its last change. */
const GAME_LENGTH_MS = 3_600_000;
const LAST_TIME = Date.UTC(9999, 0);

/** crypto.randomUUID would need HTTPS, which a service on a home network may not have. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isListOf = (list, test, most) => Array.isArray(list) && list.length > 0 && list.length <= most && list.every(test);
const listOrNone = (value) => (Array.isArray(value) ? value : []);
const hasRule = (game, record) => game.stockRules?.includes(record?.rule) ?? record?.rule === undefined;
const hasPar = (game, record) => hasRule(game, record) && Number.isSafeInteger(record?.par);
const hasScores = (game, record) => hasRule(game, record) && isListOf(record?.scores, Number.isSafeInteger, game.dealsInRound);
const helpIn = ({ hints, warned }) => ({ hints, warned: warned === true });
const dateBegun = ({ begun, at }) => (isDate(begun) ? begun : dateAt(at - GAME_LENGTH_MS));

const isRecord = (game, record) =>
  typeof record?.id === "string" && isSource(game, record.source) && hasRule(game, record) && isCount(record.at) && record.at < LAST_TIME;

/** Null if the value is not a save. Fields that earlier releases did not write may be missing. */
function asSave(game, save) {
  if (!isRecord(game, save) || !isListOf(save.moves, Array.isArray, game.dealsInRound) || !isCount(save.hints)) return null;
  return {
    ...save,
    ...helpIn(save),
    par: hasPar(game, save) ? save.par : undefined,
    hinted: listOrNone(save.hinted),
    finish: Array.isArray(save.finish) ? save.finish : null,
    finishHelp: isCount(save.finishHelp?.hints) ? helpIn(save.finishHelp) : null,
    pending: hasPar(game, save.pending) ? save.pending : null,
    bests: listOrNone(save.bests).map((best) => asSave(game, best)).filter((best) => hasPar(game, best)),
  };
}

function asResult(game, result) {
  if (!isRecord(game, result) || !hasScores(game, result)) return null;
  const also = listOrNone(result.also).filter((other) => hasScores(game, other));
  return { ...result, also, begun: dateBegun(result), cleared: isCount(result.cleared) ? result.cleared : 0 };
}

export const latestFirst = (records) => records.filter(Boolean).sort((a, b) => b.at - a.at);
const saveKey = (game, source) => `save/${game.name}/${sourceKey(source)}`;
const resultKey = (game, id) => `result/${game.name}/${id}`;
const saves = (game) => latestFirst(readAll(`save/${game.name}/`).map((save) => asSave(game, save)));

export function loadSave(game, source) {
  const save = asSave(game, read(saveKey(game, source)));
  // Release 0.2 moved a finished game to a rule that was chosen afterwards. Its result names the true one.
  const finishedUnder = save?.over && read(resultKey(game, save.id))?.rule;
  const own = finishedUnder && finishedUnder !== save.rule && save.bests.find(({ rule }) => rule === finishedUnder);
  return own ? { ...save, rule: own.rule, par: own.par, pending: { rule: save.rule, par: save.par } } : save;
}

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
  const [old, save] = [loadSave(game, source), attempt.toSave(at)];
  if (old?.id === id && (old.begun || isBegun(old))) save.begun = dateBegun(old);
  else if (isBegun(save)) save.begun = dateAt(at);
  const oldResult = asResult(game, read(resultKey(game, id)));
  const result = attempt.toResult(at, oldResult);
  if (result) write(resultKey(game, id), { ...result, begun: oldResult?.begun ?? save.begun });
  write(saveKey(game, source), save);
  if (old) return;
  for (const stale of saves(game).filter((each) => !isUnderWay(each)).slice(SAVES_KEPT)) remove(saveKey(game, stale.source));
}
