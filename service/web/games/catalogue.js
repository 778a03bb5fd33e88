// The games. The pages know a game only through this interface:
//
//   name, title, blurb, guide   its name in the API, and its words
//   rules                       start(layout, rule), play(position, move), score, isCleared, isFinished
//   dealsInRound, dealsOf       how many deals make a game, and their {seed, layout, par} in the API's answer
//   stockRules, difficulties    the choices that it offers, if any
//   toApi, fromApi              a list of moves to and from the API's form
//   isBetter, unit              which of two scores wins, and what a score counts
//   preview, figures            cards for the front page; the numbers above the table
//   describe, prompt            a move in words; what to say in a position
//   judge, summary, fallback    the result's wording; the shared text; the outlook from a dead end
//   createTable                 gives {element, show(position, move), point(move), rows(), home()}, and
//                               optionally favourite() and step() for the focus, cancel() and turnStock()

import { accordion } from "./accordion/game.js";
import { neighbourPile } from "./neighbour-pile/game.js";

export const GAMES = [neighbourPile, accordion];
