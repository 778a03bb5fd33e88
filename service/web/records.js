// Saved games and results. Each has a key of its own, so that two tabs never overwrite each other's.
// Anything that does not have the expected shape is passed over. A release may add fields, so those marked * may be missing.
//
// A save is at save/{game}/{deal}, where {deal} is the source's key:
//   id, at                 names one game; its last change, in milliseconds since 1970
//   source, seed           see links.js; the first deal's seed, without which the save is of other cards and is ignored
//   rule, par*             the stock rule, absent for Accordion; the par that goes with it
//   moves                  a list for each deal begun, of "S" and columns or places as text, or of {card, onto}
//   hints, hinted*         how many were given; a hash of each one's position
//   begun*, warned*        the date of the first move; whether the warning was on during play
//   ended, over            End was used on the present deal; the whole game is finished
//   finish*, finishHelp*   the moves of the present deal's best finish, or null; its {hints, warned}
//   aside*                 a save of this game's best finish under the other rule
//   dismissed*             the player has taken it off the list of unfinished games
//   bests*                 for each rule, a save of the best finished game of these cards, and of the best clear
//
// A result is at result/{game}/{id}. Beside id, at, source, rule and begun*, it has:
//   scores, cleared        the best score of each deal finished; how many of those deals were cleared
//   idle*                  no move was made. A result without the field keeps its place in a streak, with moves or none
//   also*                  [{rule, scores}], if the game was finished under the other rule too

import { dateAt } from "./clock.js";
import { isDate, isSource, sourceKey } from "./links.js";
import { chosenRule } from "./settings.js";
import { read, readAll, remove, write } from "./storage.js";

/** Per game, besides those that are listed as unfinished. Those and the results are never dropped. */
const SAVES_KEPT = 100;
/** A record with no `begun` is taken to have been begun this long before its last change. */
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

/** Null if the value is not a save. */
function asSave(game, save) {
  if (!isRecord(game, save) || !isListOf(save.moves, Array.isArray, game.dealsInRound) || !isCount(save.hints)) return null;
  const bests = listOrNone(save.bests).map((best) => asSave(game, best)).filter((best) => hasPar(game, best));
  return {
    ...save,
    ...helpIn(save),
    par: hasPar(game, save) ? save.par : undefined,
    hinted: listOrNone(save.hinted),
    finish: Array.isArray(save.finish) || save.finish === null ? save.finish : undefined,
    finishHelp: isCount(save.finishHelp?.hints) ? helpIn(save.finishHelp) : null,
    // A save without the field has that finish only if it is among the bests.
    aside: [asSave(game, save.aside), ...bests].find((each) => hasPar(game, each) && each.id === save.id && each.rule !== save.rule),
    bests,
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

export const loadSave = (game, source) => asSave(game, read(saveKey(game, source)));

export const results = (game) => latestFirst(readAll(`result/${game.name}/`).map((result) => asResult(game, result)));

/** True also of a game that was finished, or given a hint, and has no moves at present. */
export const isBegun = (save) =>
  Boolean(save && (save.moves[0].length || save.moves.length > 1 || save.ended || save.finish || save.hints));

export const isUnderWay = (save) => isBegun(save) && !save.over;

const isListed = (save) => isUnderWay(save) && !save.dismissed;

export const savesUnderWay = (game) => saves(game).filter(isListed);

/** The moves stay, and the next one puts the game back on the list. */
export function dismiss(game, source) {
  const key = saveKey(game, source);
  write(key, { ...read(key), dismissed: true });
}

/** The date of a game's first move, or undefined if that is still to come. */
export function dayBegun({ game, id, source }) {
  const save = loadSave(game, source);
  return save?.id === id && (save.begun || isBegun(save)) ? dateBegun(save) : undefined;
}

/** The rule under which a deal opens: that of a game already begun, else the one asked for, else the player's setting. */
export function openingRule(game, source, asked) {
  const save = loadSave(game, source);
  return isBegun(save) ? save.rule : (asked ?? chosenRule(game));
}

/** The only way in which a game is written, so that its save and its result cannot disagree. */
export function store(attempt, at) {
  const { game, id, source } = attempt;
  const [old, save] = [loadSave(game, source), attempt.toSave(at)];
  save.begun = dayBegun(attempt) ?? (isBegun(save) ? dateAt(at) : undefined);
  const oldResult = asResult(game, read(resultKey(game, id)));
  const result = attempt.toResult(at, oldResult);
  if (result) write(resultKey(game, id), { ...result, begun: oldResult?.begun ?? save.begun });
  write(saveKey(game, source), save);
  if (old) return;
  for (const stale of saves(game).filter((each) => !isListed(each)).slice(SAVES_KEPT)) remove(saveKey(game, stale.source));
}
