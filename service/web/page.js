// The document shows one page at a time.

import { fill } from "./dom.js";
import { holdTaps } from "./input/taps.js";

/** `name` is the page's class. The tap that asked for it may be the first of two, so the second is ignored. */
export function showPage(name, ...content) {
  fill(document.getElementById("page"), content).className = name;
  holdTaps();
}
