// Reads a designer's file: one layout, or a pack as NDJSON, a JSON list or CSV. It only finds the levels.
// Whether a level's cards and shape are sound is for the service to say.

import { GAMES, findGame } from "../games/catalogue.js";
import { ACE, KING } from "../games/table/rules.js";

/** The largest pack that `dealproof levels` makes has this many levels. With 64 places and their coordinates, each may take 13 kB. */
const [MOST_LEVELS, MOST_MB] = [20_000, 400];
const LAYOUT_FIELDS = ["table", "covered_by", "at", "card_size", "columns", "pile", "stock", "reserve", "specials", "wrap"];
const LABEL_FIELDS = ["label", "id", "name"];
/** These say where a row comes from, and change nothing in its play. */
const ORIGIN_FIELDS = ["level", "kind", "item", "number", "date", "expires_at"];
/** Other programs keep special cards in fields with these words. The commands refuse the same ones. */
const SPECIAL = /(?<![a-z])(num|has|is)?(wild|joker|(time)?bomb|(pad)?lock(ed)?|zap(per)?|special|modifier|obstacle)(card|count)?s?(?![a-z])/;
const NONE = ["", "false", "no", "none", "null", "off", "[]", "{}"];
/** Fields in which programs say whether the first rank goes on the second. The commands hold a file to the same ones. */
const FITS_FIELDS = [[/^(wrap(s|ranks|around|ping)?|acekingwrap|holebuildloops)$/, [KING, ACE]], [/^(queensonkings|queenonking)$/, [KING - 1, KING]]];
const TRUTH = new Map([["true", true], ["yes", true], ["1", true], ["false", false], ["no", false], ["0", false]]);

export class BadFile extends Error {}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Undefined for a value that is empty, or is neither text nor a number. */
const textOf = (value) => (["string", "number"].includes(typeof value) && String(value).trim()) || undefined;

/** "Stock rule" and "stockRule" are "stock_rule". */
const ourName = (name) => name.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase().replace(/[-\s]+/g, "_");

const withOurNames = (row) => (isObject(row) ? Object.fromEntries(Object.entries(row).map(([name, value]) => [ourName(name), value])) : row);

function parseJson(text, what) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new BadFile(`${what} is not valid JSON: ${error.message}`);
  }
}

// A large pack would not fit in memory once parsed. So the readers yield a function for each row, which parses it.

function* jsonRows(text) {
  const isNdjson = /^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{/.test(text);
  if (!isNdjson) for (const row of [parseJson(text, "The file")].flat()) yield () => withOurNames(row);
  let number = 0;
  for (const [, line] of isNdjson ? text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g) : []) {
    const what = `Line ${++number}`;
    if (line.trim()) yield () => withOurNames(parseJson(line, what));
  }
}

/** The commands put an apostrophe before a cell that a spreadsheet would run as a formula, such as a solution that starts with -1. */
const unescaped = (cell) => cell.replaceAll('""', '"').replace(/^'(?=\s*[-=+@])/, "");

/** The header is the first row that has a cell called "layout", and that cell shows which separator is in use. */
function* csvRows(text) {
  const heading = /(?:^|([,;\t])) *"?layout"? *([,;\t]|$)/im.exec(text);
  if (!heading) throw new BadFile("The file is neither JSON nor a table with a “layout” column. A level is played by its cards, never by its seed.");
  const separator = heading[1] || heading[2] || ",";
  const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)" *|([^${separator}\r\n]*))(${separator}|\r\n?|\n|$)`, "gy");
  let [names, cells] = [null, []];
  const rowOf = (record) => () => Object.fromEntries(record
    .map((each, index) => [names[index] || `column ${index + 1}`, unescaped(each)])
    .filter(([, each]) => each));
  for (const [, quoted, plain, end] of text.matchAll(cell)) {
    cells.push((quoted ?? plain).trim());
    if (end === separator) continue;
    if (names && cells.some(Boolean)) yield rowOf(cells);
    else if (cells.map(ourName).includes("layout")) names = cells.map(ourName);
    cells = [];
  }
}

function labelOf(row) {
  const parts = [textOf(row?.level) && `Level ${textOf(row.level)}`, LABEL_FIELDS.map((name) => textOf(row?.[name])).find(Boolean)];
  return parts.filter(Boolean).join(" · ");
}

/** A spreadsheet may have written 0.25 as "0,25" or "25%". Undefined if the value is no number. */
function numberOf(value) {
  const text = textOf(value)?.replace(",", ".");
  const number = text?.endsWith("%") ? text.slice(0, -1) / 100 : Number(text);
  return Number.isFinite(number) ? number : undefined;
}

/** The simulated player's figures. The service does not work these out, so they are the file's own. */
const playtestOf = (row) => Object.fromEntries(["win_rate", "close", "margin", "games", "skill"].map((name) => [name, numberOf(row?.[name])]));

/** Gives a `{label, chance, difficulty, playtest, getRow()}` for each level. The figures are the file's own, and may be undefined. */
export async function readLevels(file) {
  if (file.size > MOST_MB * 1e6) throw new BadFile(`A file may have at most ${MOST_MB} MB. Open a part of the pack.`);
  const text = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new BadFile("It could not be read as a file."));
    reader.readAsText(file);
  });
  if (text.includes("\uFFFD")) throw new BadFile("Some of its letters could not be read. Save it as UTF-8.");
  const rows = [];
  for (const getRow of !text.trim() ? [] : /^\s*[[{]/.test(text) ? jsonRows(text) : csvRows(text)) {
    if (rows.push(getRow) > MOST_LEVELS) throw new BadFile(`A file may have at most ${MOST_LEVELS.toLocaleString("en-GB")} levels. Open a part of the pack.`);
  }
  if (!rows.length) throw new BadFile("The file has no levels in it.");
  return rows.map((getRow, index) => {
    const row = getRow();
    const label = labelOf(row) || (rows.length > 1 ? `Level ${index + 1}` : file.name);
    return { getRow, label, chance: numberOf(row?.chance), difficulty: textOf(row?.difficulty), playtest: playtestOf(row) };
  });
}

function gameOf(row, layout) {
  const choices = GAMES.filter((game) => game.forLevel).map((game) => game.name);
  const name = textOf(row.game)?.toLowerCase() ?? (layout.columns ? undefined : "tripeaks");
  if (choices.includes(name)) return findGame(name);
  const fault = name ? `A level of ${name} cannot be played here.` : "Several games have these columns, and their rules differ.";
  throw new BadFile(`${fault} Its “game” must be one of: ${choices.join(", ")}.`);
}

/** In CSV, TriPeaks's moves are joined by spaces. */
const movesOf = (game, solution) =>
  (game.name === "tripeaks" ? textOf(solution)?.split(/\s+/).map(Number) : textOf(solution)) ?? solution;

/** Each value at any depth, as text, with the names that lead to it. */
const leavesOf = (value, path = []) => (typeof value === "object" && value !== null
  ? Object.entries(value).flatMap(([name, each]) => leavesOf(each, [...path, ourName(name)]))
  : [{ path, text: String(value).trim().toLowerCase() }]);

/** The name of the field, if it says that there are special cards. `"jokers": 0` says that there are none, but `"locks": [0]` names a place. */
function specialField({ path, text }) {
  const name = path.findLast((each) => SPECIAL.test(each));
  const isCount = name && name === path.at(-1) && !/(^|_)(at|place|pos|index|slot)/.test(name);
  return !NONE.includes(text) && !(isCount && text === "0") && name;
}

/** Whether the field says what fits, and these rules say otherwise. */
function contradicts({ path, text }, { fits }) {
  const ranks = FITS_FIELDS.find(([names]) => names.test(path.at(-1).replaceAll("_", "")))?.[1];
  return ranks && TRUTH.has(text) && TRUTH.get(text) !== fits(...ranks);
}

/** What one row asks to play: `{game, layout, rule}`, its `solution` if it has one, and the names of its `otherFields`. */
export function parseLevel(row) {
  if (!isObject(row)) throw new BadFile("A level is an object with its cards, such as a row from “dealproof levels”.");
  const inline = "layout" in row ? [] : LAYOUT_FIELDS.filter((name) => name in row);
  const given = typeof row.layout === "string" ? parseJson(row.layout, "Its layout") : row.layout;
  const layout = given ?? Object.fromEntries(inline.map((name) => [name, row[name]]));
  const game = gameOf(row, layout);
  if (!given && !inline.length) throw new BadFile("It has no “layout”. A level is played by its cards, never by its seed.");
  if (layout.specials?.length > 0) {
    throw new BadFile("It has special cards, which the browser cannot play. “dealproof solve”, “dealproof verify” and “dealproof playtest” take it.");
  }
  const special = leavesOf(row).map(specialField).find(Boolean);
  if (special) {
    throw new BadFile(`Its “${special}” is not read, and special cards would change the play. Write them as the layout’s “specials”, for “dealproof solve”, or rename the field if it means something else.`);
  }
  const isUndealt = Array.isArray(layout.table) ? layout.table.includes(null) : [layout.covered_by, layout.at].some(Array.isArray);
  if (typeof layout.stock === "number" || isUndealt) {
    throw new BadFile("This is a shape, with cards still to be dealt. Make levels from it with “dealproof levels --table”, and open those.");
  }
  const known = [...ORIGIN_FIELDS, ...LABEL_FIELDS, ...Object.keys(playtestOf(row)), ...inline];
  const otherFields = Object.keys(row).filter((name) => !known.includes(name));
  const [{ rules }, beside] = [game.forLevel(layout), otherFields.filter((name) => name !== "layout")];
  const claim = beside.flatMap((name) => leavesOf(row[name], [name])).find((leaf) => contradicts(leaf, rules));
  if (claim) {
    throw new BadFile(`Its “${claim.path.join(".")}” is ${claim.text}, which is not the rule that it would be played by. Remove that field, change its “game”, or give a TriPeaks layout its own “wrap”.`);
  }
  return { game, layout, rule: textOf(row.stock_rule)?.toLowerCase(), solution: movesOf(game, row.solution), otherFields };
}
