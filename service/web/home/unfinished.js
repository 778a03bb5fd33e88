// A game's unfinished deals on the front page: the latest few, with the rest folded away.

import { button, iconButton } from "../buttons.js";
import { h, refresh } from "../dom.js";
import { shield } from "../input/taps.js";
import { linkTo } from "../links.js";
import { dismiss } from "../records.js";
import { dealName } from "../words.js";

const MOST_SHOWN = 4;

/** Gives a function that takes the saves and gives the element, or false if there are none. */
export function createUnfinished(game, onDismissed) {
  const [latest, older] = [h("div", { class: "chips" }), h("div", { class: "chips" })];
  const [heading, summary] = [h("h3", {}, "Unfinished"), h("summary")];
  const fold = h("details", { id: `${game.name}-unfinished` }, summary, older);
  const element = h("div", { class: "way unfinished", role: "group", "aria-label": "Unfinished" });
  let listed = [];

  const dismissing = (sources) => (event) => {
    shield(event);
    const panel = element.parentElement;
    for (const source of sources()) dismiss(game, source);
    onDismissed();
    (panel.querySelector(".chip button") ?? panel.querySelector(".daily")).focus({ preventScroll: true });
  };

  const chip = (source) => h("span", { class: "chip" },
    h("a", { class: "button", href: linkTo(game, source) }, dealName(game, source)),
    iconButton("close", `Dismiss ${dealName(game, source)}`, dismissing(() => [source])));

  return (saves) => {
    listed = saves.map(({ source }) => source);
    summary.textContent = `${listed.length - MOST_SHOWN} more`;
    refresh(latest, listed.slice(0, MOST_SHOWN).map(chip));
    refresh(older, listed.slice(MOST_SHOWN).map(chip), button("Dismiss all", dismissing(() => listed)));
    refresh(element, heading, latest, listed.length > MOST_SHOWN && fold);
    return listed.length > 0 && element;
  };
}
