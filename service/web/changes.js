// What changes under an open page: another tab writes, or a new day begins.

import { getService } from "./api.js";
import { setClock, today } from "./clock.js";

/** A timer set for midnight would be late if the device slept meanwhile. */
const LOOK_MS = 250;

const watchers = [];
const tell = () => watchers.forEach((watcher) => watcher());

/** Calls back whenever the saved records or the date may have changed. */
export const watchChanges = (watcher) => watchers.push(watcher);

/** The clock must have been set. */
export function startWatchingChanges() {
  addEventListener("storage", tell);
  // A page hears of nothing while it lies in the back-forward cache.
  addEventListener("pageshow", (event) => event.persisted && tell());
  let day = today();
  setInterval(() => {
    if (day === today()) return;
    day = today();
    tell();
    // Only the service knows whether this day has 24 hours. If it is away, the clock supposes so.
    getService().then(setClock, () => {});
  }, LOOK_MS);
}
