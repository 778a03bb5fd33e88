// The player's choices.

import { read, write } from "./storage.js";

const DEFAULTS = { sound: true, "four-colours": false, warning: false };

export function setting(name) {
  const value = read(`setting/${name}`);
  return typeof value === "boolean" ? value : DEFAULTS[name];
}

export function setSetting(name, value) {
  write(`setting/${name}`, value);
  applySettings();
}

export function applySettings() {
  document.documentElement.classList.toggle("four-colours", setting("four-colours"));
}

/** Each game has its own. Neighbour Pile's is stored under a key without the game's name. */
export const ruleSetting = (game) => (game.name === "neighbour-pile" ? "stock-rule" : `stock-rule/${game.name}`);

/** The stock rule for a new game; undefined for a game that has none. */
export const chosenRule = (game) =>
  game.stockRules?.find((rule) => rule === read(`setting/${ruleSetting(game)}`)) ?? game.stockRules?.[0];
