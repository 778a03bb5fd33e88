// Draws the columns, stock and pile, and turns taps and drags into moves.

import { createDeck, drawCard } from "../../cards/card.js";
import { cardName, rankOf } from "../../cards/names.js";
import { arrange, h } from "../../dom.js";
import { makeDraggable, release } from "../../input/drag.js";
import { dealIn, floatText, glide, shake } from "../../motion.js";
import { sounds } from "../../sound.js";
import { capital, count } from "../../words.js";
import { COLUMNS, TURN, foot, top } from "./rules.js";

/** How many of the pile's cards are drawn; the rest lie hidden under them. */
const PILE_SHOWN = 3;

function columnLabel(number, cards) {
  if (!cards.length) return `Column ${number}, empty`;
  const [first, ...behind] = cards.toReversed().map(cardName);
  return `Column ${number}: ${first}${behind.length ? `, then ${behind.join(", ")}` : ""}`;
}

export function createTable(rules, { play, refuse, say, isLive }) {
  const deck = createDeck();
  let position = null;

  const columns = COLUMNS.map((move) =>
    h("button", { class: "column", "data-column": move, onclick: () => tryMove(move), onfocus: (event) => (chosen = event.target) }));
  let chosen = columns[0];
  const stockCount = h("span", { class: "stock-count" });
  const stock = h("button", { class: "stock slot", "data-stock": true, onclick: () => tryMove(TURN) }, drawCard(null), stockCount);
  const pile = h("div", { class: "pile slot", role: "img", "data-pile": true });
  const pileCaption = h("span", { class: "caption" });
  const pileSide = h("div", { class: "pile-side" }, pile, pileCaption);
  const element = h("div", { class: "golf" },
    h("div", { class: "columns", role: "group", "aria-label": "Columns" }, columns),
    h("div", { class: "hand" }, h("div", {}, stock, h("span", { class: "caption" }, "Stock")), pileSide));

  const control = (move) => (move === TURN ? stock : columns[move - 1]);

  function objection(move) {
    if (move === TURN) {
      if (!position.stock.length) return "The stock is empty.";
      return `The ${cardName(foot(position, rules.fittingColumns(position)[0]))} still fits. The stock turns only when nothing does.`;
    }
    const [card, onto] = [foot(position, move), top(position)];
    if (!card) return "That column is empty.";
    return rules.banOn(rankOf(card), rankOf(onto))?.words ?? `The ${cardName(card)} is not one rank from the ${cardName(onto)}.`;
  }

  function tryMove(move) {
    if (!isLive()) return;
    if (rules.play(position, move)) return play(move);
    shake(move === TURN ? stock : (control(move).lastElementChild ?? control(move)));
    refuse(objection(move));
  }

  for (const move of COLUMNS) {
    makeDraggable(control(move), {
      target: pile,
      pick: () => isLive() && control(move).lastElementChild,
      drop(card, isOverPile) {
        glide([card], () => release(card));
        if (isOverPile) tryMove(move);
        else say("Drop the card on the pile, or just tap its column.");
      },
    });
  }

  function draw() {
    arrange(pile, position.pile.slice(-PILE_SHOWN).map(deck.get));
    pile.dataset.pile = top(position);
    pile.setAttribute("aria-label", `Pile: ${cardName(top(position))}`);
    pileCaption.textContent = position.run > 1 ? `Run of ${position.run}` : "Pile";
    columns.forEach((column, index) => {
      arrange(column, position.columns[index].map(deck.get));
      column.setAttribute("aria-label", columnLabel(index + 1, position.columns[index]));
    });
    stockCount.textContent = position.stock.length;
    stock.setAttribute("aria-label", `Stock: ${count(position.stock.length, "card")}`);
    stock.classList.toggle("empty", position.stock.length === 0);
    stock.classList.toggle("ready", rules.canTurn(position) && rules.isStuck(position));
  }

  function point(move) {
    for (const each of [...columns, stock]) each.classList.toggle("hinted", move !== null && each === control(move));
    return move && control(move);
  }

  /** Given the `move` that led here, plays its effects and returns what a screen reader should say. */
  function show(next, move) {
    const before = position;
    position = next;
    point(null);
    // A turned card starts its journey on the stock.
    if (move === TURN) stock.append(deck.get(top(next)));
    glide(deck.all(), draw);
    if (!before) dealIn([0, 1, 2, 3, 4].flatMap((row) => columns.map((column) => column.children[row])).filter(Boolean));
    if (move === TURN) sounds.turn();
    else if (move) {
      sounds.card(next.run - 1);
      if (next.points > before.points) floatText(pileSide, `+${next.points - before.points}`);
    }
    return `${capital(cardName(top(next)))} on the pile. Score ${rules.score(next)}. Stock ${next.stock.length}.`;
  }

  return {
    element,
    show,
    point,
    rows: () => [columns, [stock]],
    home: () => chosen,
    favourite: () => chosen,
    turnStock: () => tryMove(TURN),
  };
}
