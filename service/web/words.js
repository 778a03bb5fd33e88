// Counts, dates and deals, as the page says them.

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Made once, since that is slow and a pack has thousands of figures. */
const PERCENT = new Intl.NumberFormat("en-GB", { style: "percent", maximumSignificantDigits: 3 });
export const percent = PERCENT.format;

/** What follows an estimate; nothing follows an exact figure. */
export const marginWords = (margin) => (margin > 0 ? ` ±${percent(Number(margin.toPrecision(2)))}` : "");

export const listOf = (words) => new Intl.ListFormat("en-GB").format(words);

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** A daily's date is the service's, so it is formatted with no regard to the device's time zone. */
export const formatDate = (date, parts = { day: "numeric", month: "short", year: "numeric" }) =>
  new Date(date).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });

export function againstPar(score, par) {
  if (score === par) return "level with par";
  return `${Math.abs(score - par)} ${score < par ? "under" : "over"} par`;
}

/** False for the game's default rule, which goes without saying. */
export const ruleName = (game, rule) => rule !== game.stockRules?.[0] && capital(rule);

export const streakWords = ({ current, longest }) => `Streak: ${count(current, "day")} · Longest: ${longest}`;

/** What goes before a deal's number. */
export const seriesName = (game, difficulty) => capital(difficulty ?? (game.dealsInRound > 1 ? "round" : "practice"));

export function dealName(game, { date, number, seeds, difficulty, label }) {
  if (label) return label;
  if (seeds) return `Seed ${seeds[0]}${seeds.length > 1 ? ` and ${seeds.length - 1} more` : ""}`;
  if (date) return `${capital(difficulty ? `${difficulty} daily` : "daily")}, ${formatDate(date)}`;
  return `${seriesName(game, difficulty)} ${number}`;
}

export function formatWait(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}
