// The front page: a panel for each game, and the countdown to the next dailies.

import { untilMidnight } from "../clock.js";
import { h } from "../dom.js";
import { footer } from "../footer.js";
import { findGame } from "../games/catalogue.js";
import { LEVELS, addressOf } from "../links.js";
import { showPage } from "../page.js";
import { readForTab, writeForTab } from "../storage.js";
import { formatWait } from "../words.js";
import { createPanel } from "./panel.js";

const TICK_MS = 250;

/** Returns to where the player left this page. The browser would do that only for its Back button, and before the panels are there. */
function keepPlace(panels) {
  const folds = () => [...document.querySelectorAll("details")];
  const named = panels.find(({ id }) => location.hash === `#${id}`);
  const left = readForTab("home");
  if (left && (!named || left.hash === location.hash)) {
    for (const fold of folds()) fold.open = left.open.includes(fold.id);
    scrollTo(0, left.top);
  } else if (named) scrollTo(0, named.offsetTop);
  addEventListener("pagehide", () =>
    writeForTab("home", { hash: location.hash, top: scrollY, open: folds().filter(({ open }) => open).map(({ id }) => id) }));
}

export function showHome(service) {
  const games = service.games.map(findGame);
  const panels = games.map((game) => createPanel(game, { isBrief: games.length > 2 }));
  const countdown = h("time", { role: "timer" }, formatWait(untilMidnight()));
  setInterval(() => (countdown.textContent = formatWait(untilMidnight())), TICK_MS);
  showPage("home",
    h("header", {},
      h("h1", {}, h("img", { src: addressOf("static/icon.svg"), alt: "" }), "dealproof"),
      h("p", {}, "Patience, with a solver on your side."),
      h("p", { class: "countdown" }, games.length > 1 ? "Next dailies in " : "Next daily in ", countdown),
      games.length > 1 && h("nav", { class: "jumps", "aria-label": "Games" }, games.map((game) => h("a", { href: `${location.pathname}${location.search}#${game.name}` }, game.title)))),
    h("main", { class: "panels" }, panels),
    h("p", { class: "designers" }, "Designing a game? ", h("a", { href: LEVELS }, "Play your own level")),
    footer(service, h("a", { href: addressOf("docs"), target: "_blank" }, "API")));
  keepPlace(panels);
}
