// Chooses the page from the address.

import { ApiError, getService } from "./api.js";
import { button } from "./buttons.js";
import { fan } from "./cards/card.js";
import { setClock } from "./clock.js";
import { h } from "./dom.js";
import { footer } from "./footer.js";
import { GAMES } from "./games/catalogue.js";
import { showHome } from "./home/page.js";
import { startControls } from "./input/controls.js";
import { BadLink, HOME, linkTo, ownPath } from "./links.js";
import { showPlay } from "./play/page.js";
import { applySettings } from "./settings.js";

const root = document.getElementById("page");

const link = (href, label) => h("a", { class: "button", href }, label);

function showTrouble(service, title, text, ...ways) {
  document.title = `${title} · dealproof`;
  root.className = "trouble";
  root.replaceChildren(
    h("main", {},
      fan([null, null, null]),
      h("h1", {}, title),
      h("p", { role: "alert" }, text),
      h("div", { class: "buttons" }, ways, link(HOME, "All games"))),
    footer(service));
}

applySettings();
startControls();

let service = null;
try {
  service = await getService();
  setClock(service.now);
  const [section, name] = ownPath();
  const game = GAMES.find((each) => each.name === name);
  const games = GAMES.map((each) => link(linkTo(each) + location.search, each.title));
  if (section !== "play") await showHome(root, service);
  else if (game) await showPlay(root, service, game);
  else showTrouble(service, "No such game", "There is no game at this address. Did you mean one of these?", games);
} catch (error) {
  if (error instanceof BadLink) showTrouble(service, "No such deal", error.message);
  else showTrouble(service, "The cards did not arrive", error.message, button("Try again", () => location.reload(), { primary: true }));
  if (!(error instanceof BadLink || error instanceof ApiError)) throw error;
}
