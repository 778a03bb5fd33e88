// One game on the front page: its daily, the player's standing, and the ways to other deals.

import { getRandom } from "../api.js";
import { button, iconButton } from "../buttons.js";
import { fan } from "../cards/card.js";
import { daysBefore } from "../clock.js";
import { openDialog } from "../dialog.js";
import { bestFigure, figure, h, refresh } from "../dom.js";
import { openGuide } from "../guide.js";
import { leaveFor } from "../input/taps.js";
import { FIRST_DATE, LAST_NUMBER, isSameSource, linkTo } from "../links.js";
import { isUnderWay, loadSave, results, savesUnderWay } from "../records.js";
import { bestOf, resultsOf, rung, standing, streak } from "../standing.js";
import { createWaiter } from "../waiting.js";
import { capital, dealName, formatDate, ruleName, streakWords } from "../words.js";

const DAYS_SHOWN = 5;

const section = (title, ...content) => h("div", { class: "way", role: "group", "aria-label": title }, h("h3", {}, title), content);

/** A form that goes to the deal typed into its fields. The browser checks the range. */
function dealForm(game, fields, toSource) {
  const onsubmit = (event) => (event.preventDefault(), location.assign(linkTo(game, toSource())));
  return h("form", { onsubmit }, fields, h("button", { class: "button" }, "Play"));
}

/** The player's place in each band, or among the plain numbers. The band played last stands out, and for a newcomer the gentlest. */
function ladders(game, played, underWay) {
  const rungs = (game.difficulties ?? [undefined]).map((difficulty) => rung(game, played, underWay, difficulty));
  const latest = rungs.reduce((a, b) => (b.at > a.at ? b : a));
  return section("Practice", h("div", { class: "chips" }, rungs.map(({ source }) =>
    h("a", { class: `button stacked${source === latest.source ? " primary" : ""}`, href: linkTo(game, source) },
      h("small", {}, capital(source.difficulty ?? "round")), ` ${source.number}`))));
}

function byNumber(game) {
  const input = h("input", { type: "number", required: true, inputmode: "numeric", min: 1, max: LAST_NUMBER, placeholder: "e.g. 27", "aria-label": "Number" });
  const bands = game.difficulties && h("select", { "aria-label": "Difficulty" },
    h("option", { value: "" }, "Any"), game.difficulties.map((each) => h("option", { value: each }, capital(each))));
  return section("Practice number", dealForm(game, [bands, input], () => ({ number: input.valueAsNumber, difficulty: bands?.value || undefined })));
}

function random(game) {
  const { note, asking } = createWaiter();
  const choice = (label, difficulty) => button(label, asking({
    request: () => getRandom(game, difficulty),
    excuse: "No deal arrived.",
    then: ({ number }) => leaveFor(linkTo(game, { number })),
  }));
  const choices = game.difficulties?.map((each) => choice(capital(each), each)) ?? choice("Deal a random round");
  return section("Random deal", h("div", { class: "chips" }, choices), note);
}

function earlier(game, today, played) {
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) => daysBefore(today, index + 1)).map((date) => {
    const those = resultsOf(played, { date });
    const best = those.length ? bestOf(game, those, those[0].rule) : null;
    const label = `Daily, ${formatDate(date, { weekday: "short", day: "numeric", month: "short", year: "numeric" })}${best === null ? "" : `, played: ${game.sayScore(best)}`}`;
    return h("a", { class: `button stacked${best === null ? "" : " played"}`, href: linkTo(game, { date }), "aria-label": label, title: label },
      h("small", {}, formatDate(date, { weekday: "short" })), ` ${formatDate(date, { day: "numeric" })}`);
  });

  function older() {
    const input = h("input", { type: "date", required: true, min: FIRST_DATE, max: today, value: daysBefore(today, DAYS_SHOWN + 1), "aria-label": "Date", "data-autofocus": true });
    openDialog("An earlier daily", [
      h("p", {}, `${game.title} has a daily for every day since 1 January 2000.`),
      dealForm(game, input, () => ({ date: input.value })),
    ]);
  }

  return section("Earlier dailies", h("div", { class: "chips" }, days, button("Older", older)));
}

function dailyLink(game, daily, played) {
  const save = loadSave(game, { date: daily.date });
  const yours = bestOf(game, resultsOf(played, { date: daily.date }), daily.stock_rule);
  const facts = [
    formatDate(daily.date, { weekday: "short", day: "numeric", month: "short" }),
    daily.difficulty && capital(daily.difficulty),
    ruleName(game, daily.stock_rule),
    `Par ${daily.par}`,
    yours !== null && `You ${yours}`,
  ];
  return h("a", { class: "button primary daily", href: linkTo(game) },
    isUnderWay(save) ? "Continue today’s daily" : yours !== null || save?.over ? "See today’s daily" : "Play today’s daily",
    h("small", {}, facts.filter(Boolean).join(" · ")));
}

function figures(game, played, rule) {
  const { best, deals, rounds, cleared } = standing(game, played, rule);
  return h("dl", { class: "figures" },
    bestFigure(game, best),
    game.dealsInRound > 1 ? [figure("Rounds", rounds), figure("Deals", deals)] : figure("Played", deals),
    figure("Cleared", cleared));
}

/**
 * `draw(daily)` replaces only what has changed, so it never disturbs typing, the focus or a request.
 * A brief panel folds away the less used ways to a deal.
 */
export function createPanel(game, { isBrief }) {
  const element = h("section", { class: "panel", id: game.name, "aria-label": game.title });
  const lasting = [byNumber(game), random(game)];
  const ways = h("div", { class: "ways" });
  const more = isBrief ? h("details", {}, h("summary", {}, "More deals"), ways) : ways;
  let rule;

  function draw(daily) {
    const played = results(game);
    const underWay = savesUnderWay(game);
    const others = underWay.filter(({ source }) => !isSameSource(source, { date: daily.date }));
    rule = daily.stock_rule;
    refresh(ways, lasting, earlier(game, daily.date, played));
    refresh(element,
      fan(game.preview(daily)),
      iconButton("help", `How to play ${game.title}`, () => openGuide(game, rule)),
      h("h2", {}, game.title),
      h("p", { class: "blurb" }, game.blurb),
      dailyLink(game, daily, played),
      h("p", { class: "streak" }, streakWords(streak(game, played))),
      figures(game, played, rule),
      ladders(game, played, underWay),
      more,
      others.length > 0 && section("Unfinished",
        h("div", { class: "chips wrapping" }, others.map(({ source }) => h("a", { class: "button", href: linkTo(game, source) }, dealName(source))))));
  }

  return { element, draw };
}
