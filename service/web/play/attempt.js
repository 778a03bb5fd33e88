// A game's whole life: begun, played, taken back, finished, finished again, given another rule, started over.
// It is pure. Each action gives a new Attempt, and the save and the result are worked out from that alone.

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** A line is the moves of one deal, and every position that they pass through. */
const lastOf = (line) => line.positions.at(-1);

/** Short, because a save has one for each hint. A collision would only leave a hint uncounted. */
const fingerprint = (value) => [...JSON.stringify(value)].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0, 0);

export class Attempt {
  constructor(fields) {
    Object.freeze(Object.assign(this, fields));
  }

  /** `deal` is the API's answer for `source`. The `id` lasts until the player starts over. */
  static begin(game, source, deal, id) {
    const attempt = new Attempt({
      game, source, deal, id,
      /** One for each deal begun. */
      lines: [],
      /** Whether End was used on the present deal. */
      ended: false,
      /** A snapshot of the best finish of the present deal under the present rule. Only this is a score that counts. */
      finish: null,
      /** The same under the other rule, for when the player goes back to it. */
      aside: null,
      /** For each rule, snapshots of the best-scoring whole game of these cards and of the best clear, from any try. */
      bests: [],
      hints: 0,
      /** The positions that those hints were about. */
      hinted: [],
      /** Whether the warning of a lost deal has been on during play. */
      warned: false,
    });
    return attempt.#dealNext();
  }

  /** The saved game of these cards, replayed as far as its moves are legal. A save of other cards changes nothing. */
  restore(save) {
    if (save?.seed !== this.deals[0].seed) return this;
    const deal = save.rule === this.rule ? this.deal : { ...this.deal, stock_rule: save.rule, par: save.par };
    const fresh = Attempt.begin(this.game, this.source, deal, save.id);
    const lines = save.moves.map((moves, index) => fresh.#replay(moves, index));
    const damaged = lines.findIndex((line, index) => line.moves.length < save.moves[index].length);
    const { hints, hinted, warned } = save;
    const finishesOf = (saves) => saves.map((each) => this.restore(each)).filter((each) => each !== this && each.isOver).map((each) => each.#snapshot());
    const [aside = null] = finishesOf([save.aside]);
    const attempt = fresh.#with({ lines, hints, hinted, warned, aside, bests: finishesOf(save.bests) });
    if (damaged >= 0) return attempt.#with({ lines: lines.slice(0, damaged + 1) });
    const whole = attempt.#with({ ended: save.ended === true });
    const finish = save.finish && whole.#withLine(whole.#replay(save.finish)).#snapshot().#with(save.finishHelp);
    if (finish?.isDealOver) return whole.#with({ finish });
    // If a save lacks the field, the position has to show it.
    return save.finish === null ? whole : whole.#settle();
  }

  get rule() { return this.deal.stock_rule; }
  get deals() { return this.game.dealsOf(this.deal); }
  get index() { return this.lines.length - 1; }
  get current() { return this.deals[this.index]; }
  get moves() { return this.lines.at(-1).moves; }
  get position() { return lastOf(this.lines.at(-1)); }
  get scores() { return this.lines.map((line) => this.game.rules.score(lastOf(line))); }
  get total() { return sum(this.scores); }
  /** The total of the deals that are over. */
  get banked() { return this.isDealOver ? this.counted.total : sum(this.scores.slice(0, -1)); }
  get isCleared() { return this.game.rules.isCleared(this.position); }
  get isDealOver() { return this.ended || this.game.rules.isFinished(this.position); }
  get isOver() { return this.isDealOver && this.lines.length === this.deals.length; }
  get idle() { return this.lines.every((line) => line.moves.length === 0); }
  get canUndo() { return !this.ended && this.moves.length > 0; }

  /** The game as it counts: a deal that was finished more than once stands at its best finish. */
  get counted() {
    if (!this.isDealOver || !this.finish) return this;
    const { lines, hints, warned } = this.finish;
    return this.#with({ lines, hints, warned, hinted: [] });
  }

  /** What the result shows and shares. A round is made of each deal's best finish; a single deal is as it lies. */
  get shown() {
    return (this.deals.length > 1 ? this.counted : this).#snapshot();
  }

  /** The best whole games of these cards, apart from the one that the result shows. This rule's come first, and then clears. */
  get earlier() {
    const mark = ({ id, rule, total, isCleared, isOver }) => [id, rule, total, isCleared, isOver].join();
    const order = (best) => 2 * (best.rule !== this.rule) + !best.isCleared;
    return this.bests.filter((best) => mark(best) !== mark(this.shown)).sort((a, b) => order(a) - order(b));
  }

  /** Null if the move is not legal. */
  play(move) {
    const { moves, positions } = this.lines.at(-1);
    const next = !this.ended && this.game.rules.play(this.position, move);
    return next ? this.#withLine({ moves: [...moves, move], positions: [...positions, next] }).#settle() : null;
  }

  undo(times = 1) {
    return this.canUndo ? this.#withLine(this.#replay(this.moves.slice(0, Math.max(0, this.moves.length - times)))) : this;
  }

  /** If the deal was finished better before, that finish comes back to the table. */
  end() {
    return this.isDealOver ? this : this.#with({ ended: true }).#settle().counted;
  }

  nextDeal() {
    return this.isDealOver && !this.isOver ? this.counted.#dealNext() : this;
  }

  startOver(id) {
    return Attempt.begin(this.game, this.source, this.deal, id).#with({ bests: this.bests });
  }

  /** The same game under the rule of `deal`, up to the first move that this rule forbids. It gains no score by that. */
  underRuleOf(deal) {
    if (deal.stock_rule === this.rule) return this;
    const changed = this.#with({ deal, finish: this.aside, aside: this.finish });
    const line = changed.#replay(this.moves);
    return changed.#withLine(line).#with({ ended: this.ended && line.moves.length === this.moves.length });
  }

  /** Asking again about the same position is not another hint. */
  takeHint() {
    return this.#isHinted ? this : this.#with({ hints: this.hints + 1, hinted: [...this.hinted, this.#place] });
  }

  takeWarnings() {
    return this.#with({ warned: true });
  }

  toSave(at) {
    const { id, source, rule, hints, hinted, warned, ended, finish } = this;
    return {
      id, source, rule, at, hints, hinted, warned, ended,
      seed: this.deals[0].seed,
      par: this.deal.par,
      moves: this.lines.map((line) => line.moves),
      over: this.isOver,
      finish: finish?.moves ?? null,
      finishHelp: finish && { hints: finish.hints, warned: finish.warned },
      aside: this.aside?.toSave(at),
      bests: this.bests.map((best) => best.toSave(at)),
    };
  }

  /** The game's one result, given the `old` one: no score gets worse and no clear is lost. Null if nothing has finished. */
  toResult(at, old) {
    if (!this.isDealOver || !this.finish) return null;
    const { game, id, source, rule, counted } = this;
    const byRule = old ? [{ rule: old.rule, scores: old.scores }, ...old.also] : [];
    const before = byRule.find((each) => each.rule === rule)?.scores ?? [];
    const better = counted.scores.map((score, index) => (game.isBetter(before[index], score) ? before[index] : score));
    const scores = [...better, ...before.slice(better.length)];
    const clears = ({ lines }) => lines.map(lastOf).filter(game.rules.isCleared).length;
    const cleared = Math.max(old?.cleared ?? 0, clears(this), clears(counted));
    return { id, source, rule, at: old?.at ?? at, scores, cleared, idle: counted.idle, also: byRule.filter((each) => each.rule !== rule) };
  }

  get #place() { return fingerprint([this.index, this.game.toApi(this.moves)]); }
  get #isHinted() { return this.hinted.includes(this.#place); }

  #with(changes) {
    return new Attempt({ ...this, ...changes });
  }

  #withLine(line) {
    return this.#with({ lines: this.lines.with(-1, line) });
  }

  /** The game without its history. A hint asked when no move was left did not help to get there, so it is not counted. */
  #snapshot() {
    const wasUseless = this.#isHinted && this.game.rules.isFinished(this.position);
    return this.#with({ hints: this.hints - wasUseless, hinted: [], finish: null, aside: null, bests: [] });
  }

  #dealNext() {
    return this.#with({ lines: [...this.lines, this.#replay([], this.lines.length)], ended: false, finish: null });
  }

  /** The line that these moves make in one of the deals, up to the first that is not legal. */
  #replay(moves, index = this.index) {
    const { rules } = this.game;
    const positions = [rules.start(this.deals[index].layout, this.rule)];
    for (const move of moves) {
      const next = rules.play(positions.at(-1), move);
      if (!next) break;
      positions.push(next);
    }
    return { moves: moves.slice(0, positions.length - 1), positions };
  }

  /** If the deal is over, keeps this finish wherever it is better than the one that was kept. */
  #settle() {
    if (!this.isDealOver) return this;
    const { game, rule, bests } = this;
    const bestOf = (some) => some.reduce((best, each) => (!best || game.isBetter(each.total, best.total) ? each : best), null);
    const finish = bestOf([this.finish, this.#snapshot()].filter(Boolean));
    if (!this.isOver) return this.#with({ finish });
    // In Neighbour Pile a dead end can score more than a clear, so the best clear is kept as well.
    const rivals = [...bests.filter((best) => best.rule === rule), this.#snapshot()];
    const kept = new Set([bestOf(rivals), this.deals.length === 1 && bestOf(rivals.filter((each) => each.isCleared))]);
    return this.#with({ finish, bests: [...kept, ...bests.filter((best) => best.rule !== rule)].filter(Boolean) });
  }
}
