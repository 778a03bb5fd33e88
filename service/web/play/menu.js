// The pause menu, with the settings.

import { ApiError } from "../api.js";
import { button } from "../buttons.js";
import { closeDialogs, confirmAction, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { supportLink } from "../footer.js";
import { openGuide } from "../guide.js";
import { setSetting, setting } from "../settings.js";

function toggle(label, detail, isOn, change) {
  const element = h("button", { class: "switch", role: "switch", "aria-checked": String(isOn()) },
    h("span", {}, label, detail && h("small", {}, detail)));
  element.addEventListener("click", async () => {
    await change(!isOn());
    element.setAttribute("aria-checked", isOn());
  });
  return element;
}

export function openMenu({ game, service, rule, changeRule, setSound, restart }) {
  const note = h("p", { class: "note warning", role: "alert" });

  async function setAnyTime(isOn) {
    note.textContent = "";
    try {
      await changeRule(isOn ? "any-time" : "when-stuck");
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      note.textContent = `That rule’s par did not arrive, so the rule stays. ${error.message}`;
    }
  }

  const startOver = () => confirmAction("Start over?", "The same cards are dealt again and your moves are forgotten.", "Start over", restart);

  openDialog("Paused", [
    h("div", { class: "buttons" }, button("Resume", closeDialogs, { symbol: "play", primary: true, autofocus: true })),
    h("div", { class: "switches" },
      toggle("Sound", null, () => setting("sound"), setSound),
      toggle("Four-colour suits", null, () => setting("four-colours"), (isOn) => setSetting("four-colours", isOn)),
      game.stockRules && toggle(
        "Turn the stock at any time",
        "With its own par and best. Switching it off takes you back to before your first early turn.",
        () => rule() === "any-time",
        setAnyTime)),
    note,
    h("div", { class: "buttons" }, button("How to play", () => openGuide(game)), button("Start over", startOver)),
    h("p", { class: "note split" }, supportLink(service) || h("span"), h("a", { href: "/" }, "All games")),
  ], { commands: { pause: closeDialogs } });
}
