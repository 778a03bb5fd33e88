// The front page: a panel for each game, and the countdown to the next dailies.

import { getToday } from "../api.js";
import { now } from "../clock.js";
import { fill, h } from "../dom.js";
import { footer } from "../footer.js";
import { GAMES } from "../games/catalogue.js";
import { chosenRule } from "../settings.js";
import { watchOtherTabs } from "../storage.js";
import { formatWait } from "../words.js";
import { panel } from "./panel.js";

const TICK_MS = 250;
const RETRY_MS = 5000;

const getDailies = () => Promise.all(GAMES.map((game) => getToday(game, chosenRule(game))));

export async function showHome(root, service) {
  let dailies = await getDailies();
  const panels = h("main", { class: "panels" });
  const countdown = h("time", { role: "timer" });
  const draw = () => fill(panels, GAMES.map((game, index) => panel(game, dailies[index])));
  const wait = () => Math.min(...dailies.map((daily) => Date.parse(daily.expires_at))) - now();

  async function tick() {
    countdown.textContent = formatWait(wait());
    if (wait() > 0) return setTimeout(tick, TICK_MS);
    // Yesterday's panels stay usable for as long as the service is away.
    dailies = await getDailies().catch(() => dailies);
    if (wait() > 0) draw();
    setTimeout(tick, wait() > 0 ? 0 : RETRY_MS);
  }

  root.className = "home";
  fill(root,
    h("header", {},
      h("h1", {}, h("img", { src: "/static/icon.svg", alt: "" }), "dealproof"),
      h("p", {}, "Patience, with a solver on your side."),
      h("p", { class: "countdown" }, "Next dailies in ", countdown),
      h("nav", { class: "jumps", "aria-label": "Games" }, GAMES.map((game) => h("a", { href: `#${game.name}` }, game.title)))),
    panels,
    footer(service, h("a", { href: "/docs" }, "API")));
  draw();
  tick();
  watchOtherTabs(draw);
}
