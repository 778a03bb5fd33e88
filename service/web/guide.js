// The how-to-play dialog.

import { button } from "./buttons.js";
import { drawCard } from "./cards/card.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";

const list = (lines) => h("ul", {}, lines.map((line) => h("li", {}, line)));

const controlRow = ([action, keys, pad]) =>
  h("tr", {}, h("th", { scope: "row" }, action), h("td", {}, keys.split(" ").map((key) => h("kbd", {}, key))), h("td", {}, pad));

export function openGuide(game, rule) {
  const { aim, example, rules, tips } = game.guide(rule);
  const controls = [
    ["Choose", "← → ↑ ↓", "D-pad, left stick"],
    ["Play", "Space", "A / Cross"],
    game.stockRules && ["Turn the stock", "Z", "X / Square"],
    ["Undo", "C", "B / Circle"],
    ["Hint", "H", "Y / Triangle"],
    ["Pause", "P", "Start"],
  ].filter(Boolean);
  const dialog = openDialog("How to play", [
    h("p", { class: "lead" }, aim),
    h("figure", { class: "example" },
      h("div", { "aria-hidden": "true" },
        example.cards.map((card, index) => h("span", { class: example.marks[index] }, drawCard(card)))),
      h("figcaption", {}, example.caption)),
    list(rules),
    h("h3", {}, "Tips"),
    list(tips),
    h("h3", {}, "Controls"),
    h("table", { class: "controls" },
      h("tr", {}, h("td"), h("th", { scope: "col" }, "Keyboard"), h("th", { scope: "col" }, "Controller")),
      controls.map(controlRow)),
    h("div", { class: "buttons" }, button("Got it", () => dialog.close(), { primary: true })),
  ], { wide: true });
}
