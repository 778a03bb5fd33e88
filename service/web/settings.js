// The player's choices. The first value of each is its default.

import { read, write } from "./storage.js";

const CHOICES = {
  sound: [true, false],
  "four-colours": [false, true],
  "stock-rule": ["when-stuck", "any-time"],
};

export function setting(name) {
  const value = read(`setting/${name}`);
  return CHOICES[name].includes(value) ? value : CHOICES[name][0];
}

export function setSetting(name, value) {
  write(`setting/${name}`, value);
  applySettings();
}

export function applySettings() {
  document.documentElement.classList.toggle("four-colours", setting("four-colours"));
}

/** The stock rule for a new game; undefined for a game that has none. */
export const chosenRule = (game) => game.stockRules && setting("stock-rule");
