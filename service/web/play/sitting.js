// A player at the table: joins an attempt to the screen, the controls and the saved records.

import { button } from "../buttons.js";
import { watchChanges } from "../changes.js";
import { now, today } from "../clock.js";
import { closeDialogs, topDialog, watchClosing } from "../dialog.js";
import { arrange, bestFigure, fill } from "../dom.js";
import { footer } from "../footer.js";
import { openGuide } from "../guide.js";
import { setCommands } from "../input/controls.js";
import { focusables, isBystander, ringOnArrival, stepInRows } from "../input/focus.js";
import { holdTaps } from "../input/taps.js";
import { HOME, linkTo } from "../links.js";
import { celebrate, isStill } from "../motion.js";
import { dayBegun, loadSave, newId, results, store } from "../records.js";
import { ruleSetting, setSetting, setting } from "../settings.js";
import { sounds } from "../sound.js";
import { bestOf } from "../standing.js";
import { askForHint } from "./hints.js";
import { offerEnd, openMenu } from "./menu.js";
import { openResult, todaysLink } from "./result.js";
import { createScreen } from "./screen.js";
import { createLookout } from "./warning.js";
import { startWatching } from "./watch.js";

/** Long enough to see the last card land before the result covers it. */
const RESULT_DELAY_MS = 650;

/** The sitting that is on the page, if any. */
let seated = null;
watchChanges(() => seated?.catchUp());
watchClosing(() => seated?.keepFocus());

/** For when something else takes over the page. */
export function leaveTable() {
  if (seated) seated.turn++;
  seated?.watching?.stop();
  seated = null;
  setCommands(null);
  closeDialogs();
}

export class Sitting {
  watching = null;
  /** Counts changes on the table, so that a late hint or result can tell that its moment has passed. */
  turn = 0;
  lookout = createLookout(() => seated === this && this.isWarning && this.attempt, () => this.prompt());

  constructor(service, attempt) {
    this.service = service;
    this.game = attempt.game;
    this.attempt = attempt;
    this.screen = createScreen(this.game, { ...this.frame(), onGuide: () => this.showGuide(), onPause: () => this.pause() });
    this.buttons = {
      undo: button("Undo", () => this.undo(), { symbol: "undo" }),
      hint: button("Hint", () => this.hint(), { symbol: "hint" }),
      last: this.lastButton(),
      result: button("Result", () => this.showResult(), { primary: true }),
    };
    setCommands({
      steer: (direction) => this.steer(direction),
      act: () => this.table.home().focus(),
      stock: () => this.table.turnStock?.(),
      undo: () => this.watching || this.undo(),
      back: () => this.cancel() || this.undo(),
      cancel: () => this.cancel(),
      hint: () => this.hint(),
      pause: () => (this.watching ? this.watching.toggle() : this.pause()),
    });
    seated = this;
    this.layOut(attempt);
    if (attempt.isDealOver && !isBystander()) this.showResult();
  }

  frame() {
    return { back: { href: HOME, label: "All games" }, footer: footer(this.service) };
  }

  /** The button after Undo and Hint, until the deal is over. */
  lastButton() {
    return button("End", () => offerEnd(this), { symbol: "end" });
  }

  /** Lays out a fresh table for the attempt's present deal. */
  layOut(attempt) {
    this.watching?.stop();
    this.watching = null;
    this.attempt = attempt;
    this.newTable(attempt.position);
    this.draw();
    if (!isBystander()) this.table.home().focus({ preventScroll: true, focusVisible: ringOnArrival() });
  }

  newTable(start) {
    // The buttons change with the table: Done takes the place of Solution, and End that of Done.
    holdTaps();
    this.table = this.game.createTable({
      isLive: () => !this.watching && !this.attempt.isDealOver,
      play: (move) => this.play(move),
      say: (text) => (text ? this.screen.say(text, "hint") : this.prompt()),
      refuse: (text) => (sounds.refuse(), this.screen.say(text, "warning")),
    }, start);
    fill(this.screen.table, this.table.element);
  }

  draw(move) {
    const { attempt, buttons, screen } = this;
    this.turn++;
    screen.name(attempt);
    this.show(attempt, attempt.position, move);
    // aria-disabled rather than disabled, which would drop the focus.
    buttons.undo.setAttribute("aria-disabled", !attempt.canUndo);
    buttons.hint.setAttribute("aria-disabled", attempt.ended || attempt.isCleared);
    arrange(screen.actions, [buttons.undo, buttons.hint, attempt.isDealOver ? buttons.result : buttons.last]);
    this.prompt();
    this.lookout.follow();
  }

  show(attempt, position, move) {
    this.screen.announce(this.table.show(position, move));
    this.showFigures(attempt, position, move);
  }

  showFigures(attempt, position, move) {
    fill(this.screen.figures, this.game.figures(attempt, position), this.otherFigures(attempt, move));
  }

  otherFigures(attempt, move) {
    const { game } = this;
    // A move can only change the best by finishing a deal, and reading every result at each one would be slow.
    if (!move || attempt.isDealOver) this.best = bestOf(game, results(game), attempt.rule);
    return bestFigure(game, this.best);
  }

  /** Says what matters most now. A warning leaves the focus where it is, and play may go on. */
  prompt() {
    const { attempt, screen } = this;
    const { text, undo } = this.lookout.warning();
    if (!text) return screen.say(...this.remark());
    screen.say(text, "warning", undo && button(undo === 1 ? "Undo" : `Undo ${undo}`, () => this.undo(undo)));
    if (undo && !attempt.warned) this.save(attempt.takeWarnings());
  }

  /** The words, tone and offer for when there is nothing to warn of. */
  remark() {
    const { attempt, game } = this;
    if (attempt.isDealOver) return [game.judge(attempt.shown).text];
    const earlier = attempt.index === 0 && attempt.moves.length === 0 && attempt.earlier[0];
    const offer = earlier && button("Earlier result", () => this.showResult(earlier));
    if (!this.isTooLate) return [game.prompt(attempt.position), "plain", offer];
    return ["This daily’s day is over, so it earns no streak.", "hint", offer || todaysLink(attempt, { class: "button" })];
  }

  get isTooLate() {
    return this.attempt.source.date < today() && !dayBegun(this.attempt);
  }

  get isWarning() {
    return Boolean(this.game.legalMoves && setting("warning") && !this.attempt.isDealOver && !this.watching);
  }

  setWarning(isOn) {
    setSetting("warning", isOn);
    if (!this.watching) this.draw();
  }

  /** For when what had the focus has left the page. */
  keepFocus() {
    if (document.activeElement === document.body && !this.watching) this.table.home().focus({ preventScroll: true });
  }

  /** Every change that the player makes to the game goes through here. */
  save(attempt) {
    this.attempt = attempt;
    store(attempt, Math.round(now()));
  }

  /** Saves the game and shows it, on a fresh table if the solver's line had this one. */
  change(attempt, move) {
    this.save(attempt);
    if (this.watching) this.layOut(attempt);
    else this.draw(move);
  }

  /** After a move or End, which may finish the deal. */
  advance(attempt, move) {
    this.change(attempt, move);
    if (!attempt.isDealOver) return;
    if (attempt.isCleared) celebrate();
    sounds[attempt.isCleared ? "clear" : "finish"]();
    const { turn } = this;
    if (!move || isStill()) this.showResult();
    else setTimeout(() => turn === this.turn && !topDialog() && this.showResult(), RESULT_DELAY_MS);
  }

  play(move) {
    // Hearing no warning is help too.
    const next = (this.isWarning ? this.attempt.takeWarnings() : this.attempt).play(move);
    if (next) this.advance(next, move);
  }

  undo(times = 1) {
    if (!this.attempt.canUndo) return;
    sounds.undo();
    this.change(this.attempt.undo(times));
    this.keepFocus();
  }

  async hint() {
    const { attempt, screen } = this;
    if (this.watching || attempt.ended || attempt.isCleared) return;
    const turn = ++this.turn;
    screen.say("Thinking…");
    const { text, move, undo, failed } = await askForHint(attempt);
    if (turn !== this.turn) return;
    // Without the warning that it replaces, "You can play on" would make a lost deal look safe.
    if (failed) return screen.say([text, this.lookout.warning().text].filter(Boolean).join(" "), "warning");
    const offer = undo > 0 ? button(`Take back ${undo}`, () => this.undo(undo)) : null;
    screen.say(text, offer ? "warning" : "hint", offer);
    const pointed = this.table.point(move ?? null);
    if (!topDialog()) (offer ?? pointed)?.focus();
    this.save(this.attempt.takeHint());
  }

  /** Leaves the solver's line or a half-made move. False if there was nothing to leave. */
  cancel() {
    if (!this.watching) return this.table.cancel?.() ?? false;
    this.layOut(this.attempt);
    if (this.attempt.isDealOver) this.showResult();
    return true;
  }

  steer(direction) {
    const { table, screen } = this;
    const from = document.activeElement;
    const rows = [...(this.watching ? [] : table.rows()), focusables(screen.offer), focusables(screen.actions)];
    const next = table.step?.(from, direction) ??
      stepInRows(rows.filter((row) => row.length), from, direction, this.watching ? undefined : table.favourite?.());
    next.focus();
  }

  nextDeal() {
    this.save(this.attempt.nextDeal());
    this.layOut(this.attempt);
  }

  startOver() {
    this.save(this.attempt.startOver(newId()));
    this.layOut(this.attempt);
  }

  /** `deal` is this deal under the new rule, which also becomes the rule for new games. */
  changeRule(deal) {
    const { game, attempt } = this;
    setSetting(ruleSetting(game), deal.stock_rule);
    this.change(attempt.underRuleOf(deal));
    // A link's own rule would otherwise come back with a reload.
    if (location.search.includes("stock_rule=")) history.replaceState(null, "", linkTo(game, attempt.source, deal.stock_rule));
  }

  /** Follows the date and other tabs. Two tabs on one deal show one game, so that neither saves over the other's moves. */
  catchUp() {
    const ours = this.attempt;
    const theirs = ours.restore(loadSave(this.game, ours.source));
    // A save may lack the par of its rule, which then has to be fetched.
    if (theirs.deal.par === undefined) return location.reload();
    const table = ({ rule, ended, lines }) => JSON.stringify([rule, ended, lines.map((line) => line.moves)]);
    this.attempt = theirs;
    if (table(theirs) !== table(ours)) {
      closeDialogs();
      this.layOut(theirs);
    } else if (!this.watching) {
      this.showFigures(theirs, theirs.position);
      if (this.isTooLate) this.prompt();
    }
  }

  pause() {
    openMenu(this);
  }

  showGuide() {
    openGuide(this.game, this.attempt.rule);
  }

  showResult(attempt = this.attempt) {
    openResult(this, attempt);
  }

  /** Plays `line` in one of the attempt's deals. */
  watch(attempt, index, line) {
    const { game, screen } = this;
    const { deal, rule, banked } = attempt;
    this.turn++;
    this.watching?.stop();
    const [start] = attempt.lines[index].positions;
    this.newTable(start);
    this.table.element.inert = true;
    // An earlier result may have been played under the other rule.
    screen.name(attempt);
    this.watching = startWatching({
      game,
      line,
      start,
      leave: () => this.cancel(),
      show: (position, move, text) => {
        this.show({ deal, rule, banked, index, current: attempt.deals[index] }, position, move);
        screen.say(text, "hint");
      },
    });
    fill(screen.actions, this.watching.buttons);
    this.watching.buttons[1].focus();
  }
}
