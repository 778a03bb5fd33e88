// Draws the line of piles, and turns one tap, or two, into a move.

import { drawCard } from "../../cards/card.js";
import { cardName } from "../../cards/names.js";
import { arrange, h } from "../../dom.js";
import { beside, rowsOf } from "../../input/focus.js";
import { shield } from "../../input/taps.js";
import { dealIn, glide, shake } from "../../motion.js";
import { sounds } from "../../sound.js";
import { capital, count } from "../../words.js";
import * as rules from "./rules.js";

export function createTable({ play, refuse, say, isLive }) {
  const element = h("div", { class: "accordion", role: "group", "aria-label": "The line of piles" });
  const buttons = new Map();
  let piles = null;
  /** The pile that waits for the player to choose between its two landing places. */
  let lifted = null;
  let hinted = null;
  let lastPlace = 0;

  function pileButton(card) {
    if (!buttons.has(card)) {
      const attributes = {
        "data-card": card,
        onclick: (event) => (shield(event), tap(card)),
        onfocus: () => (lastPlace = rules.placeOf(piles, card)),
        onpointerenter: (event) => event.pointerType === "mouse" && mark("reachable", rules.landings(piles, card)),
        onpointerleave: () => mark("reachable", []),
      };
      buttons.set(card, h("button", attributes, drawCard(card), h("span", { class: "height" })));
    }
    return buttons.get(card);
  }

  const line = () => piles.map(({ card }) => pileButton(card));
  const home = () => line()[Math.min(lastPlace, piles.length - 1)];

  function mark(name, cards) {
    for (const [card, button] of buttons) button.classList.toggle(name, cards.includes(card));
  }

  function lift(card) {
    lifted = card;
    element.classList.toggle("choosing", card !== null);
    mark("moving", [card]);
    mark("landing", card ? rules.landings(piles, card) : []);
    // The hint is not shown during a choice for another pile, whose landing places it would seem to judge.
    const shown = card === null || card === hinted?.card ? hinted : null;
    mark("hinted", [shown?.card]);
    mark("hinted-landing", [shown?.onto]);
  }

  /** Puts the lifted pile down again. False if there was none. */
  function cancel() {
    if (!lifted) return false;
    pileButton(lifted).focus();
    lift(null);
    say();
    return true;
  }

  function tap(card) {
    if (!isLive()) return;
    if (lifted && rules.landings(piles, lifted).includes(card)) return play({ card: lifted, onto: card });
    if (cancel()) return;
    const landings = rules.landings(piles, card);
    if (landings.length === 1) return play({ card, onto: landings[0] });
    if (landings.length === 0) {
      shake(pileButton(card));
      return refuse(`The ${cardName(card)} matches nothing one or three places to its left.`);
    }
    lift(card);
    const advised = hinted?.card === card ? hinted.onto : null;
    pileButton(advised ?? landings[0]).focus();
    const [near, far] = landings.map(cardName);
    say(`${advised ? `Hint: onto the ${cardName(advised)}.` : `Onto the ${near} or the ${far}?`} Tap the one you want.`);
  }

  function draw() {
    arrange(element, line());
    piles.forEach(({ card, height }, place) => {
      const [button, landings] = [pileButton(card), rules.landings(piles, card).map(cardName)];
      const moves = landings.length ? `, can move onto ${landings.join(" or ")}` : "";
      button.setAttribute("aria-label", `Pile ${place + 1}: ${cardName(card)}, ${count(height, "card")}${moves}`);
      button.classList.toggle("movable", landings.length > 0);
      button.classList.toggle("stacked", height > 1);
      button.lastElementChild.textContent = height > 1 ? height : "";
    });
  }

  function point(move) {
    hinted = move;
    lift(null);
    return move && pileButton(move.card);
  }

  /** Given the `move` that led here, plays its effects and returns what a screen reader should say. */
  function show(next, move) {
    const [isFirst, focused] = [piles === null, element.contains(document.activeElement) && document.activeElement];
    piles = next;
    point(null);
    mark("reachable", []);
    glide([...buttons.values()], draw);
    if (isFirst) dealIn(line());
    if (focused) (move ? pileButton(move.card) : focused.isConnected ? focused : home()).focus({ preventScroll: true });
    const left = `${count(piles.length, "pile")} left.`;
    if (!move) return left;
    sounds.card(Math.floor((52 - piles.length) / 7));
    return `${capital(cardName(move.card))} onto ${cardName(move.onto)}. ${left}`;
  }

  /** Sideways the focus follows the line round its bends; during a choice it keeps to the landing places. */
  function step(from, direction) {
    if (lifted) return beside(rules.landings(piles, lifted).map(pileButton), from, direction);
    return line().includes(from) && ["left", "right"].includes(direction) ? beside(line(), from, direction) : null;
  }

  return { element, show, point, cancel, step, home, rows: () => rowsOf(line()) };
}
