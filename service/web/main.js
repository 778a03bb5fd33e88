// Chooses the page from the address.

import { ApiError, getService } from "./api.js";
import { fan } from "./cards/card.js";
import { setClock } from "./clock.js";
import { h } from "./dom.js";
import { footer } from "./footer.js";
import { GAMES } from "./games/catalogue.js";
import { showHome } from "./home/page.js";
import { startControls } from "./input/controls.js";
import { BadLink } from "./links.js";
import { showPlay } from "./play/page.js";
import { applySettings } from "./settings.js";

const root = document.getElementById("page");

function showTrouble(error, service) {
  const badLink = error instanceof BadLink;
  root.className = "trouble";
  root.replaceChildren(
    h("main", {},
      fan([null, null, null]),
      h("h1", {}, badLink ? "No such deal" : "The cards did not arrive"),
      h("p", { role: "alert" }, error.message),
      h("div", { class: "buttons" },
        !badLink && h("button", { class: "button primary", onclick: () => location.reload() }, "Try again"),
        h("a", { class: "button", href: "/" }, "All games"))),
    footer(service));
}

applySettings();
startControls();

let service = null;
try {
  service = await getService();
  setClock(service.now);
  const [, section, name] = location.pathname.split("/");
  const game = GAMES.find((each) => each.name === name);
  if (section !== "play") await showHome(root, service);
  else if (game) await showPlay(root, service, game);
  else throw new BadLink("There is no game at this address.");
} catch (error) {
  showTrouble(error, service);
  if (!(error instanceof BadLink || error instanceof ApiError)) throw error;
}
