// Addresses, and the source of cards that one names: `{seeds}`, or else `{date}` or `{number}`, with a `difficulty`
// if it is a deal of that band.

export const FIRST_DATE = "2000-01-01";
export const LAST_NUMBER = 1e12;

export class BadLink extends Error {}

const isNumber = (number) => Number.isInteger(number) && number >= 1 && number <= LAST_NUMBER;

/** The round trip rejects days such as 30 February, which Date would roll over. */
export const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;

const areSeeds = (game, seeds) =>
  Array.isArray(seeds) && seeds.length === game.dealsInRound && seeds.every((seed) => Number.isSafeInteger(seed) && seed >= 0);

export function isSource(game, source) {
  if (source?.seeds !== undefined) return areSeeds(game, source.seeds);
  return (source?.date === undefined ? isNumber(source?.number) : isDate(source.date)) &&
    (source.difficulty === undefined || Boolean(game.difficulties?.includes(source.difficulty)));
}

/** "27", "2026-03-01", "gentle-27" or "seed-256". */
export const sourceKey = ({ date, number, seeds, difficulty }) =>
  (seeds ? ["seed", ...seeds] : [difficulty ?? [], date ?? number].flat()).join("-");

export const isSameSource = (a, b) => sourceKey(a) === sourceKey(b);

/** Every address that the client uses. The page's `<base>` holds the path prefix, if the service is behind one. */
export function addressOf(path, query = {}) {
  const url = new URL(path, document.baseURI);
  url.search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  return url.pathname + url.search.replaceAll("%2C", ",");
}

export const HOME = addressOf(".");
export const LEVELS = addressOf("levels");

/** The parts of this page's path after the prefix. */
export const ownPath = () => location.pathname.slice(HOME.length).split("/").filter(Boolean);

export const linkTo = (game, { date, number, seeds, difficulty } = {}, rule) =>
  addressOf(`play/${game.name}`, { date, number, seed: seeds, difficulty, stock_rule: rule });

function parseChoice(query, name, choices, game) {
  const value = query.get(name)?.toLowerCase();
  if (!value || choices?.includes(value)) return value || undefined;
  const words = name.replace("_", " ");
  throw new BadLink(choices ? `The ${words} is one of: ${choices.join(", ")}.` : `${game.title} has no ${words} to choose.`);
}

function parseSeeds(game, text) {
  const seeds = text.split(",").map((each) => (/^\d+$/.test(each.trim()) ? Number(each) : NaN));
  if (areSeeds(game, seeds)) return seeds;
  const wanted = game.dealsInRound > 1 ? `${game.dealsInRound} seeds, with commas between them` : "one seed";
  throw new BadLink(`${game.title} takes ${wanted}. A seed is a whole number from 0 to 9,007,199,254,740,991.`);
}

function parseCards(game, query, today) {
  const [number, date, seed] = ["number", "date", "seed"].map((name) => query.get(name));
  if (seed !== null) {
    if (number === null && date === null && !query.get("difficulty")) return { seeds: parseSeeds(game, seed) };
    throw new BadLink("A seed fixes the cards, so its link takes no number, date or difficulty.");
  }
  if (number !== null && date !== null) throw new BadLink("A link names a number or a date, not both.");
  if (number !== null) {
    if (/^\d+$/.test(number) && isNumber(Number(number))) return { number: Number(number) };
    throw new BadLink("Practice deals are numbered from 1 to 1,000,000,000,000.");
  }
  if (date === null) return null;
  if (!isDate(date)) throw new BadLink(`A daily’s date is a day of the calendar, written like ${today}.`);
  if (date < FIRST_DATE) throw new BadLink("The first daily is that of 1 January 2000.");
  if (date > today) throw new BadLink("That day’s cards have not been dealt yet.");
  return { date };
}

/** What a query string asks for. `cards` is `{date}`, `{number}` or `{seeds}`, or null for today's daily. */
export function parseLink(game, search, today) {
  const query = new URLSearchParams(search);
  return {
    cards: parseCards(game, query, today),
    difficulty: parseChoice(query, "difficulty", game.difficulties, game),
    rule: parseChoice(query, "stock_rule", game.stockRules, game),
  };
}
