// Buttons, and their line icons on a 24-unit grid.

import { h, svg } from "./dom.js";

const SPEAKER = "M4 9.5v5h3.5L12 18.5v-13L7.5 9.5z";
const PATHS = {
  back: "m14.5 5-7 7 7 7",
  forward: "m9.5 5 7 7-7 7",
  close: "m6 6 12 12M18 6 6 18",
  end: "M6 21V4m0 1h12l-3 4 3 4H6",
  help: "M8.5 8.5a3.6 3.6 0 1 1 5.5 3c-1.3.8-2 1.5-2 3M12 19v.1",
  hint: "M9.5 17c0-3-3.5-3.5-3.5-8a6 6 0 0 1 12 0c0 4.5-3.5 5-3.5 8zM10 21h4",
  muted: `${SPEAKER}M16 9.5l5 5m0-5-5 5`,
  pause: "M8.5 5.5v13m7-13v13",
  play: "M8 5v14l11-7z",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  sound: `${SPEAKER}M15.5 9a4.5 4.5 0 0 1 0 6M18.5 6a8.5 8.5 0 0 1 0 12`,
  undo: "M8.5 4 4 8.5 8.5 13M4 8.5h10a5.5 5.5 0 0 1 0 11h-4",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));

export const iconButton = (name, label, onclick) =>
  h("button", { class: "icon-button", "aria-label": label, title: label, onclick }, icon(name));

export const button = (label, onclick, { symbol, primary = false, autofocus = false } = {}) =>
  h("button", { class: primary ? "button primary" : "button", onclick, "data-autofocus": autofocus }, symbol && icon(symbol), label);
