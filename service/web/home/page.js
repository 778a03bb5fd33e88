// The front page: a panel for each game, and the countdown to the next dailies.

import { getToday } from "../api.js";
import { daysBefore, now } from "../clock.js";
import { fill, h } from "../dom.js";
import { footer } from "../footer.js";
import { findGame } from "../games/catalogue.js";
import { LEVELS, addressOf } from "../links.js";
import { openingRule } from "../records.js";
import { watchOtherTabs } from "../storage.js";
import { formatWait } from "../words.js";
import { createPanel } from "./panel.js";

const TICK_MS = 250;
const RETRY_MS = 5000;

export async function showHome(root, service) {
  const games = service.games.map(findGame);
  // Each under the rule that it will open with, so that its par is the one that the player meets.
  const getDailies = (date) => Promise.all(games.map((game) => getToday(game, openingRule(game, { date }))));
  let dailies = await getDailies(service.today);
  const panels = games.map((game) => createPanel(game, { isBrief: games.length > 2 }));
  const countdown = h("time", { role: "timer" });
  const draw = () => panels.forEach((panel, index) => panel.draw(dailies[index]));
  const wait = () => Math.min(...dailies.map((daily) => Date.parse(daily.expires_at))) - now();

  async function fetchAgain(date) {
    // The panels stay usable for as long as the service is away.
    dailies = await getDailies(date).catch(() => dailies);
    draw();
  }

  function follow() {
    const [{ date }] = dailies;
    draw();
    if (games.some((game, index) => openingRule(game, { date }) !== dailies[index].stock_rule)) fetchAgain(date);
  }

  async function tick() {
    countdown.textContent = formatWait(wait());
    if (wait() > 0) return setTimeout(tick, TICK_MS);
    await fetchAgain(daysBefore(dailies[0].date, -1));
    setTimeout(tick, wait() > 0 ? 0 : RETRY_MS);
  }

  root.className = "home";
  fill(root,
    h("header", {},
      h("h1", {}, h("img", { src: addressOf("static/icon.svg"), alt: "" }), "dealproof"),
      h("p", {}, "Patience, with a solver on your side."),
      h("p", { class: "countdown" }, games.length > 1 ? "Next dailies in " : "Next daily in ", countdown),
      games.length > 1 && h("nav", { class: "jumps", "aria-label": "Games" }, games.map((game) => h("a", { href: `${location.pathname}${location.search}#${game.name}` }, game.title)))),
    h("main", { class: "panels" }, panels.map((panel) => panel.element)),
    h("p", { class: "designers" }, "Designing a game? ", h("a", { href: LEVELS }, "Play your own level")),
    footer(service, h("a", { href: addressOf("docs"), target: "_blank" }, "API")));
  draw();
  // The browser looked for the address's #game before the panels were there.
  const named = panels.find(({ element }) => location.hash === `#${element.id}`);
  if (named) scrollTo(0, named.element.offsetTop);
  tick();
  watchOtherTabs(follow);
}
