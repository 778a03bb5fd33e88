// Draws the stock and the pile under a game's tableau, and turns taps and drags into moves.

import { createDeck, drawCard } from "../../cards/card.js";
import { cardName, rankOf } from "../../cards/names.js";
import { arrange, h } from "../../dom.js";
import { makeDraggable, release } from "../../input/drag.js";
import { nearest } from "../../input/focus.js";
import { BOUNCE_MS, shield } from "../../input/taps.js";
import { dealIn, floatText, glide, shake } from "../../motion.js";
import { sounds } from "../../sound.js";
import { capital, count, listOf } from "../../words.js";
import { TURN, cardOf, coversLeft, freedPlaces, top } from "./rules.js";

/** How many of the pile's cards are drawn; the rest lie hidden under them. */
const PILE_SHOWN = 3;

export function createTable(tableau, rules, start, { play, refuse, say, isLive }) {
  const deck = createDeck(start.cards);
  const view = tableau.createView(start, deck);
  let position = null;
  /** The control of the tableau that had the focus last. */
  let chosen = null;

  const [stockTop, stockCount] = [drawCard(null), h("span", { class: "stock-count" })];
  const stock = h("button", { class: "stock slot", "data-stock": true }, drawCard(null), stockTop, stockCount);
  const pile = h("div", { class: "pile slot", role: "img", "data-pile": true });
  const pileCaption = h("span", { class: "caption" });
  const pileSide = h("div", { class: "pile-side" }, pile, pileCaption);
  const element = h("div", { class: tableau.name },
    view.element,
    h("div", { class: "hand" }, h("div", {}, stock, h("span", { class: "caption" }, "Stock")), pileSide));
  const controls = new Map([...view.controls, [TURN, stock]]);

  const home = () => chosen ?? view.rows()[0]?.[0] ?? stock;

  function objection(move) {
    if (move === TURN) {
      if (!position.stock.length) return "The stock is empty.";
      return `The ${cardName(cardOf(position, rules.fittingMoves(position)[0]))} still fits. The stock turns only when nothing does.`;
    }
    const [card, onto] = [cardOf(position, move), top(position)];
    if (!card) return tableau.words.notFree;
    return rules.banOn(rankOf(card), rankOf(onto))?.words ?? `The ${cardName(card)} is not one rank from the ${cardName(onto)}.`;
  }

  function mark(name, moves) {
    for (const [move, control] of controls) control.classList.toggle(name, moves.includes(move));
  }

  /** The moves that play the cards which cover this one. */
  function coversOf(move) {
    const place = position.left.findLast((each) => position.moves[each] === move);
    return place === undefined ? [] : coversLeft(position, place).map((cover) => position.moves[cover]);
  }

  /** Keeps a second tap from playing, or turning past, a card that this one brings out. */
  function guard(click, move, next) {
    // While nothing fits, another turn is the only move there is, so it may come at once.
    if (move === TURN) return rules.isStuck(next) || shield(click);
    if (tableau.isFaceUp) return shield(click, [], BOUNCE_MS);
    shield(click, freedPlaces(position, next).map((place) => controls.get(next.moves[place])));
  }

  function tryMove(move, click) {
    if (!isLive()) return;
    const next = rules.play(position, move);
    if (next) {
      if (click) guard(click, move, next);
      return play(move);
    }
    mark("covering", coversOf(move));
    shake(move === TURN ? stock : (controls.get(move).lastElementChild ?? controls.get(move)));
    refuse(objection(move));
  }

  const putBack = (card) => glide([card], () => release(card));

  for (const [move, control] of view.controls) {
    makeDraggable(control, {
      target: pile,
      pick: () => isLive() && cardOf(position, move) && control.lastElementChild,
      putBack,
      drop: (isOverPile) => (isOverPile ? tryMove(move) : say("Drop the card on the pile, or just tap it.")),
    });
    control.addEventListener("focus", () => (chosen = control));
  }
  // The stock's card has nowhere else to go, so it turns wherever it is dropped.
  makeDraggable(stock, { target: pile, pick: () => isLive() && stockTop, putBack, drop: () => tryMove(TURN) });
  for (const [move, control] of controls) control.addEventListener("click", (click) => tryMove(move, click));

  function draw() {
    arrange(pile, position.pile.slice(-PILE_SHOWN).map(deck.get));
    pile.dataset.pile = top(position);
    pile.setAttribute("aria-label", `Pile: ${cardName(top(position))}`);
    pileCaption.textContent = position.run > 1 ? `Run of ${position.run}` : "Pile";
    view.draw(position);
    stockCount.textContent = position.stock.length;
    stock.setAttribute("aria-label", `Stock: ${count(position.stock.length, "card")}`);
    stock.classList.toggle("empty", position.stock.length === 0);
    stock.classList.toggle("ready", rules.canTurn(position) && rules.isStuck(position));
  }

  function point(move) {
    mark("hinted", [move]);
    mark("covering", []);
    return controls.get(move);
  }

  /** A turned card starts its journey on the stock, or where the player has just dropped the stock's top card. */
  function lift(card) {
    stock.append(card);
    card.style.transform = getComputedStyle(stockTop).transform;
    stockTop.getAnimations().forEach((animation) => animation.cancel());
  }

  /** Given the `move` that led here, plays its effects and returns what a screen reader should say. */
  function show(next, move) {
    const [before, turned] = [position, move === TURN && deck.get(next.pile.at(-1))];
    const [hadFocus, from] = [document.activeElement === chosen, chosen?.getBoundingClientRect()];
    position = next;
    point(null);
    // The solver's line may lead to a part of the table that is scrolled out of sight.
    if (move && !isLive()) controls.get(move).scrollIntoView({ block: "nearest", inline: "nearest" });
    if (turned) lift(turned);
    glide(deck.all(), () => (turned && (turned.style.transform = ""), draw()));
    // The chosen card may have left the table, or been covered again.
    if (chosen && !view.rows().flat().includes(chosen)) chosen = nearest(view.rows().flat(), from);
    if (hadFocus) home().focus({ preventScroll: true });
    if (!before) dealIn(view.dealingOrder());
    if (turned) sounds.turn();
    else if (move) {
      sounds.card(next.run - 1);
      if (next.points > before.points) floatText(pileSide, `+${next.points - before.points}`);
    }
    const freed = freedPlaces(before ?? next, next).map((place) => tableau.words.freed(cardName(next.cards[place]), next.moves[place]));
    const news = [`${cardName(top(next))} on the pile`, listOf(freed), `score ${rules.score(next)}`, `stock ${next.stock.length}`];
    return news.filter(Boolean).map((words) => `${capital(words)}.`).join(" ");
  }

  return { element, show, point, home, favourite: home, rows: () => [...view.rows(), [stock]], turnStock: () => tryMove(TURN) };
}
