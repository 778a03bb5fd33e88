// TriPeaks's tableau, and that of any level with `covered_by`. A place's number is the move that plays it.
// A covered card is not in the page at all: its place holds a back.

import { drawCard } from "../../cards/card.js";
import { cardName } from "../../cards/names.js";
import { arrange, h, measureRoom, setVariables } from "../../dom.js";
import { turnUp } from "../../motion.js";
import { listOf } from "../../words.js";
import { picturesOf } from "./picture/picture.js";
import { TURN, coversLeft, freePlaces } from "./rules.js";

const API_TURN = -1;
const SUMMITS = [0, 1, 2];
/** A table whose cards would be narrower than the first is scrolled instead. Nothing is gained past the second. */
const [SMALLEST_PX, LARGEST_PX] = [20, 64];

const placeNames = (places) => `${places.length > 1 ? "places" : "place"} ${listOf(places.map(String))}`;

function createView(start, deck) {
  const pictures = picturesOf(start.layout);
  const buttons = start.moves.map((_, place) => h("button", { class: "place", "data-place": place }));
  const backs = buttons.map(() => drawCard(null));
  const places = h("div", { class: "places", role: "group", "aria-label": "Table" }, buttons);
  const room = h("div", { class: "room" }, places);
  let [picture] = pictures;
  let position = start;

  function paint() {
    const { spots, width, height, cardHeight, gap } = picture;
    setVariables(places, { width, height, tall: cardHeight, gap });
    spots.forEach(({ x, y, angle, layer }, place) => setVariables(buttons[place], { x, y, angle: `${angle}deg`, layer }));
  }

  /** Takes the picture that gives the largest cards. peaks.css does the scaling. */
  function fit(across, down) {
    const size = ({ width, height }) => Math.min(across / width, down / height, LARGEST_PX);
    picture = pictures.reduce((best, each) => (size(each) > size(best) ? each : best));
    room.classList.toggle("scrolls", size(picture) < SMALLEST_PX);
    paint();
  }

  const inOrder = (some, order) => some.toSorted((a, b) => order(picture.spots[a], picture.spots[b]));

  paint();
  measureRoom(room, fit);
  return {
    element: h("div", { class: picture.height < picture.width / 2 ? "scene low" : "scene" },
      room,
      h("p", { class: "note if-scrolled" }, "Scroll to see the whole table."),
      !picture.isTrue && h("p", { class: "note" }, "Tap a face-down card to see what covers it.")),
    controls: new Map(buttons.map((button, place) => [start.moves[place], button])),
    dealingOrder: () => inOrder(start.left, (a, b) => a.layer - b.layer || a.x - b.x).map((place) => buttons[place]),

    /** Where the picture does not show what covers a card, the keys can reach that card to ask. */
    rows() {
      const [reachable, line] = picture.isTrue ? [freePlaces(position), "shelf"] : [position.left, "y"];
      const sorted = inOrder(reachable, (a, b) => a[line] - b[line] || a.x - b.x);
      const lineOf = (place) => picture.spots[place][line];
      return [...new Set(sorted.map(lineOf))].map((each) => sorted.filter((place) => lineOf(place) === each).map((place) => buttons[place]));
    },

    draw(next) {
      position = next;
      const free = freePlaces(position);
      buttons.forEach((button, place) => {
        const [isFree, isGone, wasCovered] = [free.includes(place), !position.left.includes(place), button.contains(backs[place])];
        arrange(button, isGone ? [] : [isFree ? deck.get(place) : backs[place]]);
        const holds = isGone ? "empty" : isFree ? cardName(position.cards[place]) : `face down, under ${placeNames(coversLeft(position, place))}`;
        button.setAttribute("aria-label", `Place ${place}: ${holds}`);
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
    freed: (card, move) => `the ${card} is face up at place ${move}`,
    notFree: "That card is still covered. What covers it is marked.",
    tip: "When two cards fit, take the one that turns up more cards. Hints can see the face-down ones.",
  },
};
