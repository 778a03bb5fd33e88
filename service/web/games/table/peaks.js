// TriPeaks's tableau, and any other shape that `covered_by` describes. A place's number is the move that plays it.
// A covered card is not in the page at all: its place holds a back.

import { drawCard } from "../../cards/card.js";
import { cardName } from "../../cards/names.js";
import { arrange, h } from "../../dom.js";
import { turnUp } from "../../motion.js";
import { TURN, freePlaces } from "./rules.js";
import { drawShape } from "./shape.js";

const API_TURN = -1;
const SUMMITS = [0, 1, 2];
/** A phone has room for TriPeaks's ten cards in a row, and a wider window for one in each of these. */
const [FEWEST_ACROSS, MOST_ACROSS, CARD_PX] = [10, 16, 56];

function withLengths(element, lengths) {
  for (const [name, length] of Object.entries(lengths)) element.style.setProperty(`--${name}`, length);
  return element;
}

function createView(start, deck) {
  const across = Math.min(Math.max(FEWEST_ACROSS, Math.floor(innerWidth / CARD_PX)), MOST_ACROSS);
  const { spots, width, height } = drawShape(start.coveredBy, across);
  const buttons = spots.map(({ x, y }, place) => withLengths(h("button", { class: "place", "data-place": place }), { x, y }));
  const backs = spots.map(() => drawCard(null));
  const placesBy = (order) => [...spots.keys()].sort((a, b) => order(spots[a], spots[b]));
  // A later element lies over an earlier one.
  const downwards = placesBy((a, b) => a.y - b.y || a.x - b.x).map((place) => buttons[place]);
  let free = [];

  return {
    element: withLengths(h("div", { class: "places", role: "group", "aria-label": "Table" }, downwards), { width, height }),
    controls: new Map(buttons.map((button, place) => [start.moves[place], button])),
    dealingOrder: () => downwards,

    rows() {
      const inOrder = placesBy((a, b) => a.shelf - b.shelf || a.x - b.x).filter((place) => free.includes(place));
      const shelves = new Set(inOrder.map((place) => spots[place].shelf));
      return [...shelves].map((shelf) => inOrder.filter((place) => spots[place].shelf === shelf).map((place) => buttons[place]));
    },

    draw(position) {
      free = freePlaces(position);
      buttons.forEach((button, place) => {
        const [isFree, isGone, wasCovered] = [free.includes(place), !position.left.includes(place), button.contains(backs[place])];
        arrange(button, isGone ? [] : [isFree ? deck.get(place) : backs[place]]);
        button.setAttribute("aria-label", `Place ${place}: ${isGone ? "empty" : isFree ? cardName(position.cards[place]) : "face down"}`);
        button.classList.toggle("free", isFree);
        Object.assign(button, { hidden: isGone, tabIndex: isFree ? 0 : -1 });
        if (isFree && wasCovered) turnUp(deck.get(place));
      });
    },
  };
}

export const peaks = {
  name: "peaks",
  createView,
  read: ({ table, covered_by: coveredBy }) => ({ table, coveredBy, moves: table.map((_, place) => String(place)) }),
  toApi: (moves) => moves.map((move) => (move === TURN ? API_TURN : Number(move))),
  fromApi: (moves) => moves.map((move) => (move === API_TURN ? TURN : String(move))),
  preview: (layout) => layout.table.slice(-5),
  progress: ({ left }) => SUMMITS.map((place) => (left.includes(place) ? "△" : "▲")).join(""),

  words: {
    aim: "Move every card from the peaks onto the pile. A card turns face up once nothing covers it.",
    play: "Tap a face-up card, or drag it to the pile.",
    from: () => "",
    notFree: "That card is still covered.",
    tip: "When two cards fit, take the one that turns up more cards. Hints can see the face-down ones.",
  },
};
