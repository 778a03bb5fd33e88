"""The client's rules against /replay, on random games."""

from itertools import product

import pytest

from tests.web.player import ACCORDION, GOLF_GAMES, PEAKS, PILE

# Plays at random to the end. Now and then it also notes a move that the client refuses.
RANDOM_GAME = """async ([name, layout, rule, seed]) => {
    const game = (await import("/static/games/catalogue.js")).GAMES.find((each) => each.name === name);
    const {rules} = game;
    const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
    const tableMoves = layout.table ? game.fromApi([...layout.table.keys(), -1]) : [..."1234567S"];
    const candidates = (position) => rule ? tableMoves : position.flatMap(({card}, place) =>
        position.slice(Math.max(0, place - 4), place).map((pile) => ({card, onto: pile.card})));
    let position = rules.start(layout, rule);
    const [moves, legal, illegal] = [[], [], []];
    for (;;) {
        const finished = rules.isFinished(position);
        if (finished || moves.length % 14 === 5) {
            const outcome = {score: rules.score(position), cleared: rules.isCleared(position), finished};
            legal.push([game.toApi(moves), outcome]);
            const refused = candidates(position).filter((move) => !rules.play(position, move));
            if (refused.length) illegal.push(game.toApi([...moves, pick(refused)]));
        }
        if (finished) return {legal, illegal};
        moves.push(pick(candidates(position).filter((move) => rules.play(position, move))));
        position = rules.play(position, moves.at(-1));
    }
}"""


@pytest.mark.parametrize(
    ("game", "rule"), [*product([PILE, *GOLF_GAMES, PEAKS], ["when-stuck", "any-time"]), (ACCORDION, None)]
)
def test_the_client_scores_finishes_and_refuses_as_replay_does(player, game, rule):
    player.open(game, 1)
    for seed in range(1, 21):
        layout = player.get(f"{game}/seeds/{seed}")["layout"]
        played = player.page.evaluate(RANDOM_GAME, [game, layout, rule, seed])
        question = {"seed": seed} | ({"stock_rule": rule} if rule else {})
        route = f"/v1/{game}/replay"
        assert played["illegal"]
        for moves, outcome in played["legal"]:
            answer = player.service.http.post(route, json=question | {"moves": moves}).json()
            assert {field: answer.get(field) for field in outcome} == outcome
        for moves in played["illegal"]:
            answer = player.service.http.post(route, json=question | {"moves": moves}).json()
            assert (answer["status"], answer["move_index"]) == (422, len(moves) - 1)
