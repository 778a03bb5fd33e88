// Golf's tableau: seven columns, all face up. A column's number is the move that plays its foot.

import { cardName } from "../../cards/names.js";
import { arrange, h } from "../../dom.js";

const NUMBERS = [..."1234567"];

const placesIn = ({ left, moves }, number) => left.filter((place) => moves[place] === number);

function columnLabel(number, cards) {
  if (!cards.length) return `Column ${number}, empty`;
  const [first, ...behind] = cards.toReversed().map(cardName);
  return `Column ${number}: ${first}${behind.length ? `, then ${behind.join(", ")}` : ""}`;
}

function createView(start, deck) {
  const controls = new Map(NUMBERS.map((number) => [number, h("button", { class: "column", "data-column": number })]));
  const buttons = [...controls.values()];
  return {
    element: h("div", { class: "columns", role: "group", "aria-label": "Columns" }, buttons),
    controls,
    rows: () => [buttons],
    dealingOrder: () => [0, 1, 2, 3, 4].flatMap((row) => buttons.map((column) => column.children[row])).filter(Boolean),

    draw(position) {
      for (const [number, column] of controls) {
        const places = placesIn(position, number);
        arrange(column, places.map(deck.get));
        column.setAttribute("aria-label", columnLabel(number, places.map((place) => position.cards[place])));
      }
    },
  };
}

export const columns = {
  name: "golf",
  createView,
  isFaceUp: true,

  read({ columns }) {
    const moves = columns.flatMap((column, index) => column.map(() => NUMBERS[index]));
    return { table: columns.flat(), moves, coveredBy: moves.map((move, place) => (moves[place + 1] === move ? [place + 1] : [])) };
  },

  toApi: (moves) => moves.join(""),
  fromApi: (moves) => [...moves],
  preview: (layout) => layout.columns.slice(0, 5).map((column) => column.at(-1)),
  progress: (position) => NUMBERS.map((number) => (placesIn(position, number).length ? "□" : "■")).join(""),

  words: {
    aim: "Move all 35 cards from the columns onto the pile.",
    play: "Tap a column, or drag its bottom card to the pile.",
    from: (move) => (move ? ` from column ${move}` : " from a column"),
    freed: (card, move) => `the ${card} is free in column ${move}`,
    notFree: "That column is empty.",
    tip: "When two cards fit, look at what each one uncovers.",
  },
};
