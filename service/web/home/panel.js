// One game on the front page: its daily, the player's standing, and the ways to other deals.

import { ApiError, getRandom } from "../api.js";
import { button, iconButton } from "../buttons.js";
import { fan } from "../cards/card.js";
import { daysBefore } from "../clock.js";
import { openDialog } from "../dialog.js";
import { figure, h } from "../dom.js";
import { openGuide } from "../guide.js";
import { FIRST_DATE, LAST_NUMBER, linkTo } from "../links.js";
import { bestOf, results, savesUnderWay, standing } from "../records.js";
import { capital, count, dealName, formatDate } from "../words.js";

const DAYS_SHOWN = 5;
const UNFINISHED_SHOWN = 3;

const section = (title, ...content) => h("div", { class: "way", role: "group", "aria-label": title }, h("h3", {}, title), content);

/** A form that goes to the deal typed into its one field. The browser checks the range. */
function dealForm(game, field, toSource) {
  const input = h("input", { required: true, ...field });
  const onsubmit = (event) => (event.preventDefault(), location.assign(linkTo(game, toSource(input))));
  return h("form", { onsubmit }, input, h("button", { class: "button" }, "Play"));
}

function practice(game, played) {
  const numbers = new Set(played.map(({ source }) => source.number));
  let value = 1;
  while (numbers.has(value)) value++;
  const field = { type: "number", inputmode: "numeric", min: 1, max: LAST_NUMBER, value, "aria-label": "Number" };
  return section("Practice number", dealForm(game, field, (input) => ({ number: input.valueAsNumber })));
}

function random(game) {
  const note = h("p", { class: "note warning", role: "alert" });
  const choice = (label, difficulty) => button(label, async () => {
    try {
      location.assign(linkTo(game, { number: (await getRandom(game, difficulty)).number }));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      note.textContent = error.message;
    }
  });
  const choices = game.difficulties?.map((each) => choice(capital(each), each)) ?? choice("Deal a random round");
  return section("Random deal", h("div", { class: "chips" }, choices), note);
}

function earlier(game, today, bestOn) {
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) => daysBefore(today, index + 1)).map((date) => {
    const best = bestOn(date);
    const label = `${dealName({ date })}${best === null ? "" : `, played: ${count(best, game.unit)}`}`;
    return h("a", { class: `button day${best === null ? "" : " played"}`, href: linkTo(game, { date }), "aria-label": label, title: label },
      h("small", {}, formatDate(date, { weekday: "short" })), formatDate(date, { day: "numeric" }));
  });
  const field = { type: "date", min: FIRST_DATE, max: today, value: daysBefore(today, DAYS_SHOWN + 1), "aria-label": "Date", autofocus: true };
  const older = () => openDialog("An earlier daily", [
    h("p", {}, `${game.title} has a daily for every day since 1 January 2000.`),
    dealForm(game, field, (input) => ({ date: input.value })),
  ]);
  return section("Earlier dailies", h("div", { class: "chips" }, days, button("Older", older)));
}

export function panel(game, daily) {
  const played = results(game);
  const bestOn = (date) => bestOf(game, played.filter(({ source }) => source.date === date));
  const { best, deals, rounds, cleared } = standing(game, daily.stock_rule);
  const underWay = savesUnderWay(game);
  const others = underWay.filter(({ source }) => source.date !== daily.date).slice(0, UNFINISHED_SHOWN);
  const isBegun = underWay.some(({ source }) => source.date === daily.date);
  const today = bestOn(daily.date);
  const facts = [
    formatDate(daily.date, { weekday: "short", day: "numeric", month: "short" }),
    daily.difficulty && capital(daily.difficulty),
    `Par ${daily.par}`,
    today !== null && `You ${today}`,
  ];

  return h("section", { class: "panel", id: game.name, "aria-label": game.title },
    fan(game.preview(daily)),
    iconButton("help", `How to play ${game.title}`, () => openGuide(game)),
    h("h2", {}, game.title),
    h("p", { class: "blurb" }, game.blurb),
    h("a", { class: "button primary daily", href: linkTo(game) },
      isBegun ? "Continue today’s daily" : today === null ? "Play today’s daily" : "See today’s daily",
      h("small", {}, facts.filter(Boolean).join(" · "))),
    h("dl", { class: "figures" },
      figure("Best", best),
      game.dealsInRound > 1 ? [figure("Rounds", rounds), figure("Deals", deals)] : figure("Played", deals),
      figure("Cleared", cleared)),
    practice(game, played),
    random(game),
    earlier(game, daily.date, bestOn),
    others.length > 0 && section("Unfinished",
      h("div", { class: "chips wrapping" }, others.map(({ source }) => h("a", { class: "button", href: linkTo(game, source) }, dealName(source))))));
}
