// Chooses the page from the address.

import { ApiError, Unclearable, getService } from "./api.js";
import { button } from "./buttons.js";
import { fan } from "./cards/card.js";
import { startWatchingChanges } from "./changes.js";
import { setClock } from "./clock.js";
import { h } from "./dom.js";
import { footer } from "./footer.js";
import { findGame } from "./games/catalogue.js";
import { showHome } from "./home/page.js";
import { startControls } from "./input/controls.js";
import { createLevelsPage } from "./levels/page.js";
import { BadLink, HOME, isDate, linkTo, ownPath } from "./links.js";
import { showPage } from "./page.js";
import { showPlay } from "./play/page.js";
import { applySettings } from "./settings.js";

const link = (href, label) => h("a", { class: "button", href }, label);

function showTrouble(service, title, text, ...ways) {
  document.title = `${title} · dealproof`;
  showPage("trouble",
    h("main", {},
      fan([null, null, null]),
      h("h1", {}, title),
      h("p", { role: "alert" }, text),
      h("div", { class: "buttons" }, ways, link(HOME, "All games"))),
    footer(service));
}

function showUnclearable(service, { message, rule }) {
  const looser = new URL(location);
  looser.searchParams.set("stock_rule", "any-time");
  const way = rule !== "any-time" && link(looser, "Turn the stock at any time");
  showTrouble(service, "Not dealt", `${message} Only deals that can be cleared are dealt.`, way);
}

/** Follows a near miss, such as /accordion or /play/accordion/5, to the page that it means. */
function showMistyped(service, path) {
  const game = path.map((part) => findGame(part.toLowerCase())).find(Boolean);
  const last = path.at(-1);
  const search = /^\d+$/.test(last) ? `?number=${last}` : isDate(last) ? `?date=${last}` : location.search;
  if (game) return location.replace(linkTo(game) + search);
  if (path.join() === "play") return location.replace(HOME);
  const games = service.games.map(findGame).map((each) => link(linkTo(each) + search, each.title));
  showTrouble(service, "No such game", "There is no game at this address. Did you mean one of these?", games);
}

applySettings();
startControls();

let service = null;
try {
  service = await getService();
  setClock(service);
  startWatchingChanges();
  const showLevels = createLevelsPage(service);
  const path = ownPath();
  const game = path.length === 2 && path[0] === "play" && findGame(path[1]);
  if (path.length === 0) showHome(service);
  else if (game) await showPlay(service, game);
  else if (path.join() === "levels") showLevels();
  else showMistyped(service, path);
} catch (error) {
  if (error instanceof BadLink) showTrouble(service, "No such deal", error.message);
  else if (error instanceof Unclearable) showUnclearable(service, error);
  else showTrouble(service, "The cards did not arrive", error.message, button("Try again", () => location.reload(), { primary: true }));
  if (!(error instanceof BadLink || error instanceof ApiError)) throw error;
}
