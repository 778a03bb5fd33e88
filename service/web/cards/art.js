// The drawings on a 100 × 140 card. Ranks are paths too, so that no font changes how a card looks.

import { svg } from "../dom.js";

/** Filled, about 20 units square, centred on the origin. */
const SUITS = {
  C: "M0-10.3a4.8 4.8 0 0 0-3.7 7.9A4.8 4.8 0 1 0-1 4C-1.2 7-2 8.8-3.8 10h7.6C2 8.8 1.2 7 1 4A4.8 4.8 0 1 0 3.7-2.4 4.8 4.8 0 0 0 0-10.3z",
  D: "M0-10.8Q3.6-4.8 8.4 0 3.6 4.8 0 10.8-3.6 4.8-8.4 0-3.6-4.8 0-10.8z",
  H: "M0 10C-3 5-9.8 1-9.8-4.3c0-6.4 8-7.2 9.8-1 1.8-6.2 9.8-5.4 9.8 1C9.8 1 3 5 0 10z",
  S: "M0-10.5C3-6 9.3-2.8 9.3 2.2 9.3 7 3.4 8 1 4c.2 3 1 4.8 2.8 6h-7.6C-2 8.8-1.2 7-1 4-3.4 8-9.3 7-9.3 2.2-9.3-2.8-3-6 0-10.5z",
};

/** Stroked, 20 × 28 from the top left corner. */
const RANKS = {
  A: "M1 28 10 0l9 28M4.5 19.5h11",
  2: "M2 7C2-2.3 18-2.3 18 7.5 18 15 3 19 2 28h16.5",
  3: "M2.5 0H17L8.5 11C22 10 21.5 28 9.5 28c-4 0-6.5-1.5-8-4",
  4: "M14.5 28V0L1 20h19",
  5: "M17 0H4.5L3 12.5C10 8 18.5 11 18.5 19c0 10-12.5 11.5-17 5.5",
  6: "M15.5.8C7-2 1.5 5 1.5 19.5a8.5 8.5 0 0 0 17 0 8.5 8.5 0 0 0-17 0",
  7: "M1.5 0h17C12 9 8.5 18 7.5 28",
  8: "M10 12.6a7 6.3 0 0 1 0-12.6 7 6.3 0 0 1 0 12.6 8.4 7.7 0 0 0 0 15.4 8.4 7.7 0 0 0 0-15.4",
  9: "M4.5 27.2C13 30 18.5 23 18.5 8.5a8.5 8.5 0 0 0-17 0 8.5 8.5 0 0 0 17 0",
  T: "M-2 3.5 2 0v28M10 8a6.5 8 0 0 1 13 0v12a6.5 8 0 0 1-13 0z",
  J: "M8 0h8v20c0 11-14 10.5-14 1",
  Q: "M.5 11a9.5 11 0 0 1 19 0v6a9.5 11 0 0 1-19 0zM11.5 20.5l9 9",
  K: "M3 0v28M18 0 3 17m6-6 10 17",
};

/** Pips of the upper half as [x, y], which the lower half mirrors, and those that it does not. */
const CORNERS = [[34, 27], [66, 27]];
const WAIST = [[34, 70], [66, 70]];
const EIGHT = [...CORNERS, [34, 55.5], [66, 55.5]];
const PIPS = {
  2: [[[50, 27]], []],
  3: [[[50, 27]], [[50, 70]]],
  4: [CORNERS, []],
  5: [CORNERS, [[50, 70]]],
  6: [CORNERS, WAIST],
  7: [CORNERS, [...WAIST, [50, 48.5]]],
  8: [[...CORNERS, [50, 48.5]], WAIST],
  9: [EIGHT, [[50, 70]]],
  T: [[...EIGHT, [50, 41.3]], []],
};

/** Busts as [paint, path] from back to front, standing on y = 70 between x = 25 and 75. */
const ROBE = ["ink", "M26 70c0-11 8-15 17-17h14c9 2 17 6 17 17z"];
const FACE = ["skin", "M41 33h18v10a9 10 0 0 1-18 0z"];
const EYES = ["line", "M46 40v1m8-1v1"];
const COURTS = {
  J: [
    ROBE, ["gold", "M38 33h24l2 16H36z"], ["gold", "m34 56 5-2.5L63 70h-9z"],
    ["paper", "m41 51 9 3 9-3 2 5-11 3-11-3z"], FACE, EYES, ["line", "M47.5 47.5q2.5 1.5 5 0"],
    ["gold", "M54 28c1-7 7-11 15-11-1 7-6 12-15 11z"], ["ink", "M36 34c-3-10 22-15 28-4l-2 4z"], ["gold", "M38 32h24v3.5H38z"],
  ],
  Q: [
    ["ink", "M40 31h20c5 8 3 14 8 22H32c5-8 3-14 8-22z"], ROBE, ["gold", "M36 55.5 43 52h14l7 3.5L50 70z"],
    ["skin", "M46 50h8l3 4-7 8-7-8z"], FACE, EYES, ["ink", "M47 47.5q3-1.5 6 0-3 3-6 0z"],
    ["ink", "M40 33h10q-3 5-10 7zm20 0H50q3 5 10 7z"], ["gold", "m40 33-3-10 8 4 5-8 5 8 8-4-3 10z"],
    ["ink", "m50 26 2 2.5-2 2.5-2-2.5z"],
  ],
  K: [
    ROBE, ["gold", "m35 56 6-3 5 17h-7zm30 0-6-3-5 17h7z"], ["paper", "M39 33h22l3 16H36z"], FACE, EYES,
    ["paper", "M41 43q4 4 9 2 5 2 9-2c1 9-3 15-9 19-6-4-10-10-9-19z"], ["line", "M45 49.5q3 0 5-2 2 2 5 0"],
    ["gold", "M38 35 35 19l8 7 7-9 7 9 8-7-3 16z"], ["ink", "M38 31h24v2H38z"],
  ],
};

const place = (x, y, scale) => `translate(${x} ${y}) scale(${scale})`;
const group = (transform, ...children) => svg("g", { transform }, children);
const bothWaysUp = (draw) => [draw(), group("rotate(180 50 70)", draw())];
const pip = (suit, x, y, scale) => svg("path", { class: "pip", d: SUITS[suit], transform: place(x, y, scale) });
const index = (rank, x, y, scale) => svg("path", { class: "rank", d: RANKS[rank], transform: place(x, y, scale) });
const bust = (rank) => COURTS[rank].map(([paint, d]) => svg("path", { class: paint, d }));
const canvas = (name, ...children) => svg("svg", { class: name, viewBox: "0 0 100 140", "aria-hidden": "true" }, children);

function middle(rank, suit) {
  if (rank === "A") return [svg("circle", { class: "halo", cx: 50, cy: 70, r: 29 }), pip(suit, 50, 70, 1.9)];
  if (rank in COURTS) {
    const panel = svg("rect", { class: "court-panel", x: 24.5, y: 12, width: 51, height: 116, rx: 4 });
    return [panel, bothWaysUp(() => bust(rank)), svg("path", { class: "gold", d: "M25 68h50v4H25z" })];
  }
  const [mirrored, single] = PIPS[rank];
  const draw = (places) => places.map(([x, y]) => pip(suit, x, y, "9T".includes(rank) ? 0.84 : 0.95));
  return [bothWaysUp(() => draw(mirrored)), draw(single)];
}

/** The traditional face: an index in two corners, and pips or a court figure. */
export const fullFace = ([rank, suit]) =>
  canvas("full", middle(rank, suit), bothWaysUp(() => [index(rank, 6.8, 8.5, 0.6), pip(suit, 13, 35.5, 0.62)]));

/** For small cards: rank and suit side by side, both readable in the strip that an overlap leaves. */
export const smallFace = ([rank, suit]) =>
  canvas("small", index(rank, 13, 11, 1.15), pip(suit, 74, 27, 1.65),
    svg("g", { class: "emblem" }, rank in COURTS ? group(place(-25, 29, 1.5), bust(rank)) : pip(suit, 50, 93, 3.1)));

export function back() {
  const lattice = [];
  for (let y = 20; y <= 120; y += 10) {
    for (let x = y % 20 ? 29 : 22; x <= 78; x += 14) lattice.push(`M${x} ${y - 5}l3.5 5-3.5 5-3.5-5z`);
  }
  return canvas("back",
    svg("rect", { class: "cloth", x: 5, y: 5, width: 90, height: 130, rx: 5 }),
    svg("rect", { class: "trim", x: 10.5, y: 10.5, width: 79, height: 119, rx: 3 }),
    svg("path", { class: "lattice", d: lattice.join("") }),
    svg("circle", { class: "seal", cx: 50, cy: 70, r: 24 }));
}

export const suitIcon = (suit) =>
  svg("svg", { class: `suit-${suit}`, viewBox: "-11 -11 22 22", "aria-hidden": "true" }, pip(suit, 0, 0, 1));
