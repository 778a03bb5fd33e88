// The service's time and date, so that neither a wrong device clock nor its time zone matters.

const DAY_MS = 86_400_000;

let offset = 0;
let known = null;

/** `service` is the answer from /v1/service. */
export function setClock(service) {
  offset = Date.parse(service.now) - Date.now();
  known = { date: service.today, endsAt: Date.parse(service.next_daily_at) };
}

export const now = () => Date.now() + offset;

export const daysBefore = (date, days) => new Date(Date.parse(date) - days * DAY_MS).toISOString().slice(0, 10);

/** Days are counted from the coming midnight, so across a change of the clocks this is an hour out. */
const daysAgo = (time) => Math.ceil((known.endsAt - time) / DAY_MS) - 1;

export const dateAt = (time) => daysBefore(known.date, daysAgo(time));

export const today = () => dateAt(now());

export const untilMidnight = (time = now()) => known.endsAt - daysAgo(time) * DAY_MS - time;
