// Every request that the client makes. `rule` is the stock rule, and undefined for Accordion.

import { addressOf } from "./links.js";

const PATIENCE_MS = 20_000;

export class ApiError extends Error {
  /** `status` is 0 when no answer came. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The service has proved that a seed which a link names cannot be cleared. */
export class Unclearable extends ApiError {
  constructor(message, rule) {
    super(200, message);
    this.rule = rule;
  }
}

async function request(path, { query, body } = {}) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(addressOf(`v1/${path}`, query), {
      signal: AbortSignal.timeout(PATIENCE_MS),
      ...post,
    });
    answer = await response.json();
  } catch {
    throw new ApiError(0, "The service is not answering.");
  }
  if (!response.ok) throw new ApiError(response.status, answer?.detail ?? "The service refused the request.");
  return answer;
}

export const getService = () => request("service");

/** Puts the proofs of these seeds into the shape of a deal or a round. A round is dealt whatever its verdicts. */
async function dealSeeds(game, seeds, rule) {
  const deals = await Promise.all(seeds.map((seed) => getProof(game, seed, rule)));
  if (game.dealsInRound > 1) return { deals, par: deals.reduce((total, { par }) => total + par, 0) };
  if (deals[0].verdict === "clearable") return deals[0];
  const turning = rule === "any-time" ? "even if the stock is turned at any time" : "if the stock is turned only when nothing fits";
  throw new Unclearable(`Seed ${seeds[0]} cannot be cleared in ${game.title} ${turning}.`, rule);
}

/** For a source with its own `layout`, the answer is that layout's proof, whatever the verdict. */
export function getDeal(game, source, rule) {
  if ("layout" in source) return request(`${game.name}/prove`, { body: { layout: source.layout, stock_rule: rule } });
  if (source.seeds) return dealSeeds(game, source.seeds, rule);
  const path = source.date ? `daily/${source.date}` : `practice/${source.number}`;
  return request(`${game.name}/${path}`, { query: { difficulty: source.difficulty, stock_rule: rule } });
}

export const getRandom = (game, difficulty) => request(`${game.name}/practice/random`, { query: { difficulty } });

export const getProof = (game, seed, rule) => request(`${game.name}/seeds/${seed}`, { query: { stock_rule: rule } });

const askAbout = (route) => (game, { seed, layout }, moves, rule) =>
  request(`${game.name}/${route}`, { body: { ...(seed === null ? { layout } : { seed }), moves: game.toApi(moves), stock_rule: rule } });

export const solve = askAbout("solve");
export const replay = askAbout("replay");
