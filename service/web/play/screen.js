// The frame round a table: heading, figures, message line and the row of buttons.

import { icon, iconButton } from "../buttons.js";
import { fill, h, measureRoom } from "../dom.js";
import { shield } from "../input/taps.js";
import { showPage } from "../page.js";
import { setSetting, setting } from "../settings.js";
import { capital, dealName, ruleName } from "../words.js";

/** `back` is the `{href, label}` of the link in the corner. */
export function createScreen(game, { back, footer, onGuide, onPause }) {
  const subtitle = h("p");
  const mute = iconButton("sound", "Mute", () => setSound(!setting("sound")));
  const parts = {
    figures: h("dl", { class: "figures" }),
    table: h("div", { class: "table" }),
    offer: h("span"),
    actions: h("div", { class: "actions" }),
  };
  const message = h("p", { role: "status", "data-message": true });
  const spoken = h("p", { class: "unseen", "aria-live": "polite" });

  function drawMute() {
    fill(mute, icon(setting("sound") ? "sound" : "muted")).setAttribute("aria-pressed", !setting("sound"));
  }

  function setSound(isOn) {
    setSetting("sound", isOn);
    drawMute();
  }

  // Another offer may take this one's place under a double tap.
  parts.offer.addEventListener("click", shield, true);
  measureRoom(parts.table);
  drawMute();
  showPage("play",
    h("header", {},
      h("a", { class: "icon-button", href: back.href, "aria-label": back.label, title: back.label }, icon("back")),
      h("div", { class: "title" }, h("h1", {}, game.title), subtitle),
      iconButton("help", "How to play", onGuide),
      mute,
      iconButton("pause", "Pause and settings", onPause)),
    h("main", {},
      parts.figures,
      parts.table,
      h("div", { class: "dock" }, h("div", { class: "message" }, message, parts.offer), parts.actions),
      spoken),
    footer);

  return {
    ...parts,
    setSound,

    name({ source, deal, rule }) {
      const facts = [dealName(game, source), !source.difficulty && deal.difficulty && capital(deal.difficulty), ruleName(game, rule)];
      subtitle.textContent = facts.filter(Boolean).join(" · ");
      document.title = `${game.title} · ${dealName(game, source)}`;
    },

    /** `tone` is "plain", "hint" or "warning"; `offer` is a button to go with the words. */
    say(text, tone = "plain", offer = null) {
      if (message.textContent !== text) message.textContent = text;
      message.className = tone;
      fill(parts.offer, offer);
    },

    announce(text) {
      spoken.textContent = text;
    },
  };
}
