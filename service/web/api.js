// Every request that the client makes. `rule` is Neighbour Pile's stock rule, and undefined for Accordion.

import { addressOf } from "./links.js";

const PATIENCE_MS = 20_000;

export class ApiError extends Error {
  /** `status` is 0 when no answer came. */
  constructor(status, message) {
    super(message);
    this.status = status;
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

export const getToday = (game, rule) => request(`${game.name}/daily`, { query: { stock_rule: rule } });

export function getDeal(game, source, rule) {
  const path = source.date ? `daily/${source.date}` : `practice/${source.number}`;
  return request(`${game.name}/${path}`, { query: { difficulty: source.difficulty, stock_rule: rule } });
}

export const getRandom = (game, difficulty) => request(`${game.name}/practice/random`, { query: { difficulty } });

export const getProof = (game, seed, rule) => request(`${game.name}/seeds/${seed}`, { query: { stock_rule: rule } });

const askAbout = (route) => (game, seed, moves, rule) =>
  request(`${game.name}/${route}`, { body: { seed, moves: game.toApi(moves), stock_rule: rule } });

export const solve = askAbout("solve");
export const replay = askAbout("replay");
