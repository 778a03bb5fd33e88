// A player at the table: joins an attempt to the screen, the controls and the saved records.

import { getDeal } from "../api.js";
import { button } from "../buttons.js";
import { now } from "../clock.js";
import { closeDialogs, confirmAction, topDialog } from "../dialog.js";
import { arrange, fill } from "../dom.js";
import { setCommands } from "../input/controls.js";
import { focusables, stepInRows } from "../input/focus.js";
import { celebrate, isStill } from "../motion.js";
import { loadSave, standing, storeResult, storeSave } from "../records.js";
import { setSetting } from "../settings.js";
import { sounds } from "../sound.js";
import { watchOtherTabs } from "../storage.js";
import { count } from "../words.js";
import { Attempt } from "./attempt.js";
import { askForHint } from "./hints.js";
import { openMenu } from "./menu.js";
import { openResult } from "./result.js";
import { createScreen } from "./screen.js";
import { startWatching } from "./watch.js";

/** Long enough to see the last card land before the result covers it. */
const RESULT_DELAY_MS = 650;

export class Sitting {
  watching = null;
  /** Counts changes on the table, so that a late hint or result can tell that its moment has passed. */
  turn = 0;

  constructor(root, service, attempt) {
    this.service = service;
    this.game = attempt.game;
    this.screen = createScreen(root, service, this.game, () => this.pause());
    this.buttons = {
      undo: button("Undo", () => this.undo(), { symbol: "undo" }),
      hint: button("Hint", () => this.hint(), { symbol: "hint" }),
      end: button("End", () => this.end(), { symbol: "end" }),
      result: button("Result", () => this.showResult(), { primary: true }),
    };
    setCommands({
      steer: (direction) => this.steer(direction),
      act: () => this.table.home().focus(),
      stock: () => this.table.turnStock?.(),
      undo: () => this.undo(),
      back: () => this.cancel() || this.undo(),
      cancel: () => this.cancel(),
      hint: () => this.hint(),
      pause: () => (this.watching ? this.watching.toggle() : this.pause()),
    });
    watchOtherTabs(() => this.followOtherTab());
    this.seat(attempt);
    if (attempt.isDealOver) this.showResult();
  }

  /** Lays out a fresh table for the attempt's present deal. */
  seat(attempt) {
    this.watching?.stop();
    this.watching = null;
    this.attempt = attempt;
    this.best = standing(this.game, attempt.rule).best;
    this.layTable();
    this.screen.name(attempt);
    this.draw();
    this.table.home().focus({ preventScroll: true, focusVisible: false });
  }

  layTable() {
    this.table = this.game.createTable({
      isLive: () => !this.watching && !this.attempt.isDealOver,
      play: (move) => this.play(move),
      say: (text) => (text ? this.screen.say(text, "hint") : this.prompt()),
      refuse: (text) => (sounds.refuse(), this.screen.say(text, "warning")),
    });
    fill(this.screen.table, this.table.element);
  }

  draw(move) {
    const { attempt, buttons, screen } = this;
    this.turn++;
    screen.announce(this.table.show(attempt.position, move));
    fill(screen.figures, this.game.figures(attempt, attempt.position, this.best));
    // aria-disabled rather than disabled, which would drop the focus.
    buttons.undo.setAttribute("aria-disabled", !attempt.canUndo);
    buttons.hint.setAttribute("aria-disabled", attempt.ended || attempt.isCleared);
    arrange(screen.actions, [buttons.undo, buttons.hint, attempt.isDealOver ? buttons.result : buttons.end]);
    this.prompt();
  }

  prompt() {
    const { attempt, game } = this;
    this.screen.say(attempt.isDealOver ? game.judge(attempt).text : game.prompt(attempt.position));
  }

  save() {
    storeSave(this.game, this.attempt.toSave(Math.round(now())));
  }

  /** After a move or End: saves, draws, and finishes the deal if it is over. */
  advance(move) {
    const { attempt, game } = this;
    if (attempt.isDealOver) {
      storeResult(game, attempt.toResult(Math.round(now())));
      this.best = standing(game, attempt.rule).best;
    }
    this.save();
    this.draw(move);
    if (!attempt.isDealOver) return;
    if (attempt.isCleared) celebrate();
    sounds[attempt.isCleared ? "clear" : "finish"]();
    const { turn } = this;
    if (!move || isStill()) this.showResult();
    else setTimeout(() => turn === this.turn && !topDialog() && this.showResult(), RESULT_DELAY_MS);
  }

  play(move) {
    if (this.attempt.play(move)) this.advance(move);
  }

  undo(times = 1) {
    if (this.watching || !this.attempt.canUndo) return;
    this.attempt.undo(times);
    sounds.undo();
    this.save();
    this.draw();
    if (document.activeElement === document.body) this.table.home().focus({ preventScroll: true });
  }

  end() {
    const { game, attempt } = this;
    const score = count(game.rules.score(attempt.position), game.unit);
    confirmAction("End this deal?", `It finishes at ${score} and counts as played. This cannot be undone.`, "End the deal", () => {
      attempt.ended = true;
      this.advance();
    });
  }

  async hint() {
    const { attempt, screen } = this;
    if (this.watching || attempt.ended || attempt.isCleared) return;
    const turn = ++this.turn;
    screen.say("Thinking…");
    const { text, move, undo, failed } = await askForHint(attempt);
    if (turn !== this.turn) return;
    const offer = undo > 0 ? button(`Take back ${undo}`, () => this.undo(undo)) : null;
    screen.say(text, failed || offer ? "warning" : "hint", offer);
    if (failed) return;
    const pointed = this.table.point(move ?? null);
    if (!topDialog()) (offer ?? pointed)?.focus();
    // Asking twice in one position is one hint.
    const place = JSON.stringify([attempt.id, attempt.index, attempt.moves]);
    if (place !== this.hintedAt) attempt.hints++;
    this.hintedAt = place;
    this.save();
  }

  /** Leaves the solver's line or a half-made move. False if there was nothing to leave. */
  cancel() {
    if (!this.watching) return this.table.cancel?.() ?? false;
    this.seat(this.attempt);
    this.showResult();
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

  begin(attempt) {
    this.seat(attempt);
    this.save();
  }

  restart() {
    this.begin(new Attempt(this.game, this.attempt.deal));
  }

  /** Keeps the moves that the new rule allows. The game gets a new id, since a result belongs to one rule. */
  async changeRule(rule) {
    const deal = await getDeal(this.game, this.attempt.source, rule);
    const { attempt, game } = this;
    const fresh = new Attempt(game, deal);
    setSetting("stock-rule", rule);
    this.begin(attempt.isOver ? fresh : Attempt.restore(game, deal, { ...attempt.toSave(), id: fresh.id }));
  }

  /** Two tabs on one deal show one game, so that neither saves over the other's moves. */
  async followOtherTab() {
    const { game } = this;
    const { source, rule } = this.attempt;
    let { deal } = this.attempt;
    const otherRule = loadSave(game, source)?.rule ?? rule;
    if (otherRule !== rule) deal = await getDeal(game, source, otherRule).catch(() => deal);
    const save = loadSave(game, source);
    if (!save || save.rule !== deal.stock_rule) return;
    const theirs = Attempt.restore(game, deal, save);
    const state = (attempt) => JSON.stringify([attempt.rule, attempt.ended, attempt.toSave().moves]);
    if (state(theirs) === state(this.attempt)) return;
    closeDialogs();
    this.seat(theirs);
  }

  pause() {
    this.watching?.stop();
    openMenu({
      game: this.game,
      service: this.service,
      rule: () => this.attempt.rule,
      changeRule: (rule) => this.changeRule(rule),
      setSound: this.screen.setSound,
      restart: () => this.restart(),
    });
  }

  showResult() {
    const { attempt } = this;
    openResult(attempt, {
      undo: () => this.undo(),
      hint: () => this.hint(),
      restart: () => this.restart(),
      nextDeal: () => (attempt.nextDeal(), this.begin(attempt)),
      watch: (index, line) => this.watch(index, line),
    });
  }

  watch(index, line) {
    const { attempt, game, screen } = this;
    const view = { deal: attempt.deal, current: attempt.deals[index], index, scores: attempt.scores.slice(0, index + 1) };
    this.turn++;
    this.layTable();
    this.table.element.inert = true;
    this.watching = startWatching({
      game,
      line,
      start: attempt.lines[index].positions[0],
      leave: () => this.cancel(),
      show: (position, move, text) => {
        screen.announce(this.table.show(position, move));
        fill(screen.figures, game.figures(view, position, this.best));
        screen.say(text, "hint");
      },
    });
    fill(screen.actions, this.watching.buttons);
    this.watching.buttons[1].focus();
  }
}
