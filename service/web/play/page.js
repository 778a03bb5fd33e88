// /play/{game}: finds the deal that the address means, and the player's saved game of it.

import { getDeal } from "../api.js";
import { linkTo, parseSource } from "../links.js";
import { isUnderWay, loadSave } from "../records.js";
import { chosenRule } from "../settings.js";
import { Attempt } from "./attempt.js";
import { Sitting } from "./sitting.js";

/** The history entry remembers which daily it showed, so a reload after midnight keeps a game under way. */
function dailySource(game, today) {
  const date = history.state?.date;
  if (date && date !== today && isUnderWay(loadSave(game, { date }))) {
    history.replaceState(null, "", linkTo(game, { date }));
    return { date };
  }
  history.replaceState({ date: today }, "");
  return { date: today };
}

export async function showPlay(root, service, game) {
  const source = parseSource(location.search, service.today) ?? dailySource(game, service.today);
  const save = loadSave(game, source);
  const isBegun = isUnderWay(save) || save?.over;
  const deal = await getDeal(game, source, isBegun ? save.rule : chosenRule(game));
  new Sitting(root, service, Attempt.restore(game, deal, isBegun ? save : null));
}
