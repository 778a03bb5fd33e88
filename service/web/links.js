// A deal's source, `{date}` or `{number}`, to and from its shareable address.

export const FIRST_DATE = "2000-01-01";
export const LAST_NUMBER = 1e12;

export class BadLink extends Error {}

export const isNumber = (number) => Number.isInteger(number) && number >= 1 && number <= LAST_NUMBER;

/** The round trip rejects days such as 30 February, which Date would roll over. */
export const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;

export function linkTo(game, source) {
  if (!source) return `/play/${game.name}`;
  return `/play/${game.name}?${source.date ? `date=${source.date}` : `number=${source.number}`}`;
}

/** The source that a query string names, or null if it names none. */
export function parseSource(search, today) {
  const query = new URLSearchParams(search);
  const [number, date] = [query.get("number"), query.get("date")];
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
