// Reads a designer's file: one layout, or a pack as NDJSON, a JSON list or CSV. It only finds the levels.
// Whether a level's cards and shape are sound is for the service to say.

import { GAMES, findGame } from "../games/catalogue.js";

const [MOST_BYTES, MOST_LEVELS] = [20_000_000, 10_000];
const LAYOUT_FIELDS = ["table", "covered_by", "columns", "pile", "stock", "wrap"];
const LABEL_FIELDS = ["label", "name", "id"];
/** What dealproof itself writes beside a layout. Any other field may hold a rule, so the player is told of it. */
const ROW_FIELDS = [
  "level", "game", "kind", "item", "number", "date", "expires_at", "seed", "stock_rule", "layout",
  "verdict", "solution", "par", "ceiling", "chance", "difficulty", "fewest_left",
];

export class BadFile extends Error {}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Undefined for a value that is empty, or is neither text nor a number. */
const textOf = (value) => (["string", "number"].includes(typeof value) && String(value).trim()) || undefined;

function parseJson(text, what) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new BadFile(`${what} is not valid JSON: ${error.message}`);
  }
}

function jsonRows(text) {
  const isNdjson = /^\s*\{.*\}[ \t]*[\r\n]\s*\{/.test(text);
  if (!isNdjson) return [parseJson(text, "The file")].flat();
  return text.split(/\r\n?|\n/).flatMap((line, index) => (line.trim() ? parseJson(line, `Line ${index + 1}`) : []));
}

/** The header is the first line that has a cell called "layout", and it shows which separator is in use. */
function csvRows(text) {
  const header = /^(?:.*([,;\t]))? *"?layout"? *([,;\t]|$)/im.exec(text);
  if (!header) throw new BadFile("The file is neither JSON nor a table with a “layout” column. A level is played by its cards, never by its seed.");
  const separator = header[1] || header[2] || ",";
  const cells = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)" *|([^${separator}\r\n]*))(${separator}|\r\n?|\n|$)`, "gy");
  const rows = [[]];
  for (const [, quoted, plain, end] of text.slice(header.index).matchAll(cells)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).trim());
    if (end === separator) continue;
    if (!rows.at(-1).some(Boolean)) rows.pop();
    if (rows.push([]) > MOST_LEVELS + 2) break;
  }
  const [names, ...records] = rows.slice(0, -1);
  const nameAt = (index) => names[index]?.toLowerCase().replace(" ", "_") || `column ${index + 1}`;
  return records.map((record) => Object.fromEntries(record.map((cell, index) => [nameAt(index), cell]).filter(([, cell]) => cell)));
}

function labelOf(row, otherwise) {
  const parts = [textOf(row?.level) && `Level ${textOf(row.level)}`, LABEL_FIELDS.map((name) => textOf(row?.[name])).find(Boolean)];
  return parts.filter(Boolean).join(" · ") || otherwise;
}

/** Gives a `{label, chance, difficulty, row}` for each level. The figures are the file's own, and may be undefined. */
export async function readLevels(file) {
  if (file.size > MOST_BYTES) throw new BadFile("A file may have at most 20 MB. Open a part of the pack.");
  const text = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new BadFile("It could not be read as a file."));
    reader.readAsText(file);
  });
  const rows = !text.trim() ? [] : /^\s*[[{]/.test(text) ? jsonRows(text) : csvRows(text);
  if (!rows.length) throw new BadFile("The file has no levels in it.");
  if (rows.length > MOST_LEVELS) throw new BadFile("A file may have at most 10,000 levels. Open a part of the pack.");
  return rows.map((row, index) => ({
    row,
    label: labelOf(row, rows.length > 1 ? `Level ${index + 1}` : file.name),
    chance: Number(textOf(row?.chance)?.replace(",", ".")),
    difficulty: textOf(row?.difficulty),
  }));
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
  (game.name === "tripeaks" && textOf(solution) ? textOf(solution).split(/\s+/).map(Number) : (textOf(solution) ?? solution));

/** What one row asks to play: `{game, layout, rule}`, its `solution` if it has one, and the names of its `unread` fields. */
export function parseLevel(row) {
  if (!isObject(row)) throw new BadFile("A level is an object with its cards, such as a row from “dealproof levels”.");
  const inline = "layout" in row ? [] : LAYOUT_FIELDS.filter((name) => name in row);
  const given = typeof row.layout === "string" ? parseJson(row.layout, "Its layout") : row.layout;
  const layout = given ?? Object.fromEntries(inline.map((name) => [name, row[name]]));
  const game = gameOf(row, layout);
  if (!given && !inline.length) throw new BadFile("It has no “layout”. A level is played by its cards, never by its seed.");
  if (typeof layout.stock === "number" || (layout.covered_by && !layout.table)) {
    throw new BadFile("This is a shape, with cards still to be dealt. Make levels from it with “dealproof levels --table”, and open those.");
  }
  const unread = Object.keys(row).filter((name) => ![...ROW_FIELDS, ...LABEL_FIELDS, ...inline].includes(name));
  return { game, layout, rule: textOf(row.stock_rule)?.toLowerCase(), solution: movesOf(game, row.solution), unread };
}
