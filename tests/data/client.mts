// The manual's calls, through a client that is typed by openapi.json.
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

const api = createClient<paths>({ baseUrl: "SERVICE_URL", headers: { Authorization: "Bearer ADMIN_TOKEN" } });

async function ok<T>(asked: Promise<{ data?: T; error?: components["schemas"]["Problem"] }>): Promise<T> {
  const { data, error } = await asked;
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

const daily = await ok(api.GET("/v1/neighbour-pile/daily"));
Date.parse(daily.expires_at);
const resumed = await ok(api.GET("/v1/neighbour-pile/daily/{date}", { params: { path: { date: daily.date } } }));
const random = await ok(api.GET("/v1/neighbour-pile/practice/random", { params: { query: { difficulty: "gentle" } } }));
await ok(api.GET("/v1/neighbour-pile/practice/{number}", { params: { path: { number: random.number } } }));

const { deals } = await ok(api.GET("/v1/neighbour-pile/practice", { params: { query: { count: 1 } } }));
const deal: components["schemas"]["NeighbourPileDeal"] = deals[0];
const advice = await ok(api.POST("/v1/neighbour-pile/solve", { body: { seed: deal.seed, moves: "" } }));
const verdict: "clearable" | "unclearable" = advice.verdict;
const outcome = await ok(api.POST("/v1/neighbour-pile/replay", { body: { seed: deal.seed, moves: advice.solution ?? "" } }));
const proof = await ok(api.POST("/v1/neighbour-pile/prove", { body: { layout: deal.layout, stock_rule: "any-time" } }));

const round = await ok(api.GET("/v1/accordion/practice/{number}", { params: { path: { number: 1 } } }));
const { best } = await ok(api.POST("/v1/accordion/solve", { body: { seed: round.deals[0].seed } }));

const request = { game: "neighbour-pile", kind: "seeds", range: { first: 1, count: 10 }, cache: false } as const;
let batch = await ok(api.POST("/v1/batches", { body: request }));
while (!batch.ended_at) batch = await ok(api.GET("/v1/batches/{id}", { params: { path: { id: batch.id } } }));
const done: number = batch.done;

console.log(JSON.stringify([resumed.seed, outcome.score, verdict === "clearable", proof.par, best, done]));
