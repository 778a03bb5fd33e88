// The games. The pages know a game only through this interface:
//
//   name, title, blurb          its name in the API, and its words
//   guide(rule)                 how to play
//   rules                       start(layout, rule), play(position, move), score, isCleared, isFinished
//   dealsInRound, dealsOf       how many deals make a game, and their {seed, layout, par} in the API's answer
//   stockRules, difficulties    the choices that it offers, if any; the first stock rule is its default
//   legalMoves                  only if /solve lists the safe moves, so that the others can be warned of
//   forLevel(layout)            only if a designer's own level can be played: the game with that level's rules
//   toApi, fromApi              a list of moves to and from the API's form
//   isBetter, sayScore          which of two scores wins; a score in words
//   earnsDay(result)            whether a finished daily counts towards the streak
//   preview, figures            cards for the front page; the numbers above the table
//   describe, prompt            a move in words; what to say in a position
//   judge, summary, fallback    the result's wording; the shared text; the outlook from a dead end
//   createTable(player, start)  gives {element, show(position, move), point(move), rows(), home()}, and
//                               optionally favourite() and step() for the focus, cancel() and turnStock()

import { accordion } from "./accordion/game.js";
import { tableGame } from "./table/game.js";
import { peaks } from "./table/peaks.js";
import { DEAD_KING, NO_WRAP } from "./table/rules.js";
import { points } from "./table/scoring.js";

export const GAMES = [
  tableGame("neighbour-pile", "Neighbour Pile", "One rank up, one rank down. Chain long runs and clear all seven columns.",
    { scoring: points, stockRules: ["when-stuck", "any-time"] }),
  accordion,
  tableGame("golf", "Golf", "One rank up, one rank down. Clear the columns with stock to spare.", { bans: [NO_WRAP] }),
  tableGame("dead-king-golf", "Dead King Golf", "Golf at its strictest: nothing goes on a king, so every king ends a run.", { bans: [DEAD_KING, NO_WRAP] }),
  tableGame("relaxed-golf", "Relaxed Golf", "Golf at its kindest: a run goes round the corner from king to ace."),
  tableGame("tripeaks", "TriPeaks", "One rank up, one rank down. Turn up the hidden cards and bring down all three peaks.", { tableau: peaks }),
];

export const findGame = (name) => GAMES.find((game) => game.name === name);
