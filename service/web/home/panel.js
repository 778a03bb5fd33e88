// One game on the front page: its daily, the player's standing, and the ways to other deals.

import { getRandom } from "../api.js";
import { button, iconButton } from "../buttons.js";
import { fan } from "../cards/card.js";
import { watchChanges } from "../changes.js";
import { daysBefore, today } from "../clock.js";
import { openDialog } from "../dialog.js";
import { bestFigure, figure, fill, h, refresh } from "../dom.js";
import { openGuide } from "../guide.js";
import { FIRST_DATE, LAST_NUMBER, isSameSource, linkTo } from "../links.js";
import { results, savesUnderWay } from "../records.js";
import { bestOf, resultsOf, rung, standing, streak } from "../standing.js";
import { createWaiter } from "../waiting.js";
import { capital, formatDate, seriesName, streakWords } from "../words.js";
import { dailyWords, followDaily } from "./daily.js";
import { createUnfinished } from "./unfinished.js";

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
      h("small", {}, seriesName(game, source.difficulty)), ` ${source.number}`))));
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
    then: ({ number }) => location.assign(linkTo(game, { number })),
  }));
  const choices = game.difficulties?.map((each) => choice(capital(each), each)) ?? choice("Deal a random round");
  return section("Random deal", h("div", { class: "chips" }, choices), note);
}

function earlier(game, played) {
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) => daysBefore(today(), index + 1)).map((date) => {
    const those = resultsOf(played, { date });
    const best = those.length ? bestOf(game, those, those[0].rule) : null;
    const label = `Daily, ${formatDate(date, { weekday: "short", day: "numeric", month: "short", year: "numeric" })}${best === null ? "" : `, played: ${game.sayScore(best)}`}`;
    return h("a", { class: `button stacked${best === null ? "" : " played"}`, href: linkTo(game, { date }), "aria-label": label, title: label },
      h("small", {}, formatDate(date, { weekday: "short" })), ` ${formatDate(date, { day: "numeric" })}`);
  });

  function older() {
    const input = h("input", { type: "date", required: true, min: FIRST_DATE, value: daysBefore(today(), DAYS_SHOWN + 1), "aria-label": "Date", "data-autofocus": true });
    openDialog("An earlier daily", [
      h("p", {}, `${game.title} has a daily for every day since 1 January 2000.`),
      dealForm(game, input, () => ({ date: input.value })),
    ], { update: () => (input.max = today()) });
  }

  return section("Earlier dailies", h("div", { class: "chips" }, days, button("Older", older)));
}

function figures(game, played, rule) {
  const { best, deals, rounds, cleared } = standing(game, played, rule);
  return h("dl", { class: "figures" },
    bestFigure(game, best),
    game.dealsInRound > 1 ? [figure("Rounds", rounds), figure("Deals", deals)] : figure("Played", deals),
    figure("Cleared", cleared));
}

/** A brief panel folds away the less used ways to a deal. */
export function createPanel(game, { isBrief }) {
  const element = h("section", { class: "panel", id: game.name, "aria-label": game.title });
  const dailyLink = h("a", { class: "button primary daily", href: linkTo(game) });
  const lasting = [byNumber(game), random(game)];
  const ways = h("div", { class: "ways" });
  const more = isBrief ? h("details", { id: `${game.name}-more` }, h("summary", {}, "More deals"), ways) : ways;
  const [getDaily, unfinished] = [followDaily(game, draw), createUnfinished(game, draw)];

  /** Replaces only what has changed, so it never disturbs typing, the focus or a request. */
  function draw() {
    const [daily, played, underWay] = [getDaily(), results(game), savesUnderWay(game)];
    refresh(ways, lasting, earlier(game, played));
    refresh(element,
      fan(daily.deal ? game.preview(daily.deal) : Array(5).fill(null)),
      iconButton("help", `How to play ${game.title}`, () => openGuide(game, getDaily().rule)),
      h("h2", {}, game.title),
      h("p", { class: "blurb" }, game.blurb),
      fill(dailyLink, dailyWords(game, daily, played)),
      h("p", { class: "streak" }, streakWords(streak(game, played))),
      figures(game, played, daily.rule),
      ladders(game, played, underWay),
      more,
      unfinished(underWay.filter(({ source }) => !isSameSource(source, { date: daily.date }))));
  }

  draw();
  watchChanges(draw);
  return element;
}
