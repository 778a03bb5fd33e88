// The service's time, so that a wrong device clock does not spoil the countdown.

let offset = 0;

export function setClock(serviceNow) {
  offset = Date.parse(serviceNow) - Date.now();
}

export const now = () => Date.now() + offset;

export const daysBefore = (date, days) => new Date(Date.parse(date) - days * 86_400_000).toISOString().slice(0, 10);
