// /play/{game}: finds the deal that the address means, and the player's saved game of it.

import { getDeal } from "../api.js";
import { linkTo, parseLink } from "../links.js";
import { isBegun, loadSave, newId, openingRule } from "../records.js";
import { Attempt } from "./attempt.js";
import { Sitting } from "./sitting.js";

/** The history entry remembers which daily it showed, so a reload after midnight keeps its game and its result. */
function dailySource(game, today, { difficulty, rule }) {
  const shown = { date: history.state?.date, difficulty };
  const save = shown.date && shown.date !== today && loadSave(game, shown);
  if (isBegun(save) || save?.bests?.length) {
    history.replaceState(null, "", linkTo(game, shown, rule));
    return shown;
  }
  history.replaceState({ date: today }, "");
  return { date: today, difficulty };
}

export async function showPlay(service, game) {
  const link = parseLink(game, location.search, service.today);
  const source = link.cards ? { ...link.cards, difficulty: link.difficulty } : dailySource(game, service.today, link);
  const deal = await getDeal(game, source, openingRule(game, source, link.rule));
  // Read after the wait, during which another tab may have played.
  const save = loadSave(game, source);
  const saved = Attempt.begin(game, source, deal, newId()).restore(save);
  const sitting = new Sitting(service, saved);
  if (!isBegun(save) && saved.rule !== deal.stock_rule) sitting.change(saved.underRuleOf(deal));
  if (link.rule && link.rule !== sitting.attempt.rule) {
    sitting.screen.say("You began this deal under the other stock rule, and it keeps that rule.", "hint");
  }
}
