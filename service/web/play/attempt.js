// One try at a deal, or at a round of deals: its moves, undo, and what is saved of it. No DOM, no storage.

import { sum } from "../records.js";

/** crypto.randomUUID would need HTTPS, which a service on a home network may not have. */
const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export class Attempt {
  /** `deal` is the API's answer. For each deal begun, `lines` holds its moves and every position so far. */
  constructor(game, deal) {
    this.game = game;
    this.deal = deal;
    this.rule = deal.stock_rule;
    this.source = deal.date ? { date: deal.date } : { number: deal.number };
    this.deals = game.dealsOf(deal);
    this.id = newId();
    this.hints = 0;
    this.lines = [];
    this.nextDeal();
  }

  /** Replays a save through the rules, as far as its moves are legal. A save of other cards is ignored. */
  static restore(game, deal, save) {
    const attempt = new Attempt(game, deal);
    if (save?.seed !== attempt.deals[0].seed) return attempt;
    Object.assign(attempt, { id: save.id, hints: save.hints });
    for (const [index, moves] of save.moves.entries()) {
      if (index > 0) attempt.nextDeal();
      if (!moves.every((move) => attempt.play(move))) return attempt;
    }
    attempt.ended = save.ended === true;
    return attempt;
  }

  get index() { return this.lines.length - 1; }
  get current() { return this.deals[this.index]; }
  get moves() { return this.lines.at(-1).moves; }
  get position() { return this.lines.at(-1).positions.at(-1); }
  get finals() { return this.lines.map((line) => line.positions.at(-1)); }
  get scores() { return this.finals.map(this.game.rules.score); }
  get total() { return sum(this.scores); }
  get isCleared() { return this.game.rules.isCleared(this.position); }
  get isDealOver() { return this.ended || this.game.rules.isFinished(this.position); }
  get isOver() { return this.isDealOver && this.lines.length === this.deals.length; }
  get canUndo() { return !this.ended && this.moves.length > 0; }

  /** False, with nothing changed, if the move is not legal. */
  play(move) {
    const next = !this.ended && this.game.rules.play(this.position, move);
    if (!next) return false;
    this.moves.push(move);
    this.lines.at(-1).positions.push(next);
    return true;
  }

  undo(times) {
    this.moves.splice(-times);
    this.lines.at(-1).positions.length = this.moves.length + 1;
  }

  nextDeal() {
    const { layout } = this.deals[this.lines.length];
    this.lines.push({ moves: [], positions: [this.game.rules.start(layout, this.rule)] });
    this.ended = false;
  }

  toSave(at) {
    const { id, source, rule, hints, ended } = this;
    const moves = this.lines.map((line) => [...line.moves]);
    return { id, source, rule, at, seed: this.deals[0].seed, moves, hints, ended, over: this.isOver };
  }

  toResult(at) {
    const { id, source, rule, scores } = this;
    return { id, source, rule, at, scores, cleared: this.finals.filter(this.game.rules.isCleared).length };
  }
}
