// JSON values in localStorage. What the browser refuses is kept in memory, so that play goes on.

/** The number is the format's version. A release that changes the format reads these keys and writes others. */
const PREFIX = "dealproof/1/";

const unsaved = new Map();
const watchers = [];
let saving = true;

function quietly(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

export const isSaving = () => saving;

/** Calls back whenever `isSaving` changes. */
export const watchSaving = (watcher) => watchers.push(watcher);

/** Undefined if the value is missing or is not JSON. */
export function read(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  return quietly(() => JSON.parse(localStorage.getItem(PREFIX + key)) ?? undefined);
}

export function write(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  if (saving !== (unsaved.size === 0)) {
    saving = !saving;
    watchers.forEach((watcher) => watcher());
  }
}

export function remove(key) {
  unsaved.delete(key);
  quietly(() => localStorage.removeItem(PREFIX + key));
}

/** The values of all keys that start with `folder`. */
export function readAll(folder) {
  const stored = quietly(() => Object.keys(localStorage), []).filter((key) => key.startsWith(PREFIX));
  const keys = new Set([...stored.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()]);
  return [...keys].filter((key) => key.startsWith(folder)).map(read);
}

/** For what concerns only this tab, and may be lost. */
export const readForTab = (key) => quietly(() => JSON.parse(sessionStorage.getItem(PREFIX + key)));
export const writeForTab = (key, value) => quietly(() => sessionStorage.setItem(PREFIX + key, JSON.stringify(value)));

// Finds out now, so that the page never promises a save that will fail.
write("format", 1);
