// Card elements. They are pictures only: whatever holds a card gives it its spoken name.

import { h } from "../dom.js";
import { back, fullFace, smallFace } from "./art.js";
import { suitOf } from "./names.js";

/** A card of null is face down. cards.css shows one face or the other, by the card's width. */
export const drawCard = (card) =>
  card === null
    ? h("span", { class: "card" }, back())
    : h("span", { class: `card suit-${suitOf(card)}` }, fullFace(card), smallFace(card));

export function fan(cards) {
  const drawn = cards.map(drawCard);
  drawn.forEach((card, index) => card.style.setProperty("--place", index - (cards.length - 1) / 2));
  return h("div", { class: "fan", "aria-hidden": "true" }, drawn);
}

/** Gives the same element for an index into `cards` every time, so that it can be seen to travel. */
export function createDeck(cards) {
  const drawn = new Map();
  return {
    get: (index) => drawn.get(index) ?? drawn.set(index, drawCard(cards[index])).get(index),
    all: () => [...drawn.values()],
  };
}
