// One game's daily on the front page. Each game asks for its own, so that one that fails or hangs holds up no other.

import { ApiError, getDeal } from "../api.js";
import { today } from "../clock.js";
import { h } from "../dom.js";
import { isUnderWay, loadSave, openingRule } from "../records.js";
import { bestOf, resultsOf } from "../standing.js";
import { capital, formatDate, ruleName } from "../words.js";

const RETRY_MS = 5000;

/**
 * Gives a function for today's `{date, rule, deal, failed}`. The rule is the one that it will open with, so that its
 * par is the one that the player meets. The `deal` is missing at first, and `onNews` is called when more is known.
 */
export function followDaily(game, onNews) {
  let daily = null;

  async function ask(asked) {
    if (asked !== daily) return;
    try {
      Object.assign(asked, { deal: await getDeal(game, { date: asked.date }, asked.rule), failed: false });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      asked.failed = true;
      setTimeout(() => ask(asked), RETRY_MS);
    }
    onNews();
  }

  return () => {
    const date = today();
    const rule = openingRule(game, { date });
    if (daily?.date !== date || daily.rule !== rule) ask((daily = { date, rule }));
    return daily;
  };
}

/** What the link to it says. */
export function dailyWords(game, { date, rule, deal, failed }, played) {
  const save = loadSave(game, { date });
  const yours = bestOf(game, resultsOf(played, { date }), rule);
  const facts = [
    formatDate(date, { weekday: "short", day: "numeric", month: "short" }),
    deal?.difficulty && capital(deal.difficulty),
    ruleName(game, rule),
    deal && `Par ${deal.par}`,
    yours !== null && `You ${yours}`,
    failed && "The cards did not arrive",
  ];
  return [
    isUnderWay(save) ? "Continue today’s daily" : yours !== null || save?.over ? "See today’s daily" : "Play today’s daily",
    h("small", {}, facts.filter(Boolean).join(" · ")),
  ];
}
