import json
import signal
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import pytest

from tests.harness import wait_for
from tests.reference import VECTORS
from tests.sites import Machine

NP = "/v1/neighbour-pile"
LOST = VECTORS["neighbour_pile_replays"][0]


def test_replay_recomputes_the_reference_scores(service):
    for vector in VECTORS["neighbour_pile_replays"]:
        outcome = service.http.post(f"{NP}/replay", json={"seed": vector["seed"], "moves": vector["moves"]}).json()
        assert (outcome["score"], outcome["cleared"], outcome["finished"]) == (vector["score"], vector["cleared"], True)


@pytest.mark.parametrize(
    ("game", "more"),
    [("neighbour-pile", {}), ("golf", {"difficulty": "hard"}), ("tripeaks", {}), ("accordion", {"deal": 2})],
)
def test_a_practice_number_stands_for_the_cards_that_it_deals(service, game, more):
    def ask(route, **body):
        return service.http.post(f"/v1/{game}/{route}", json=body).raise_for_status().json()

    deal = service.http.get(f"/v1/{game}/practice/11", params={} if "deal" in more else more).json()
    advice = ask("solve", number=11, **more)
    assert advice == ask("solve", seed=deal["deals"][1]["seed"] if "deal" in more else deal["seed"])
    assert ask("replay", number=11, moves=advice["solution"], **more)["cleared"]


@pytest.mark.parametrize(
    ("game", "body", "cause"),
    [
        ("golf", {"number": 1, "seed": 256}, "only one of them"),
        ("golf", {"number": 1, "date": "2026-01-01"}, "only one of them"),
        ("golf", {"number": 0}, "Expected `int` >= 1 - at `$.number`"),
        ("accordion", {"number": 1}, "give `deal` with the date or number"),
    ],
)
def test_a_number_that_does_not_name_one_deal_is_refused(service, game, body, cause):
    answer = service.http.post(f"/v1/{game}/replay", json=body)
    assert answer.status_code == 422 and cause in answer.json()["detail"]


@pytest.mark.parametrize("route", ["solve", "replay"])
def test_an_illegal_move_is_422_with_its_index(service, route):
    answer = service.http.post(f"{NP}/{route}", json={"seed": 256, "moves": "SS1"})
    assert (answer.status_code, answer.json()["move_index"]) == (422, 2) and "not a neighbour" in answer.json()[
        "detail"
    ]
    answer = service.http.post(f"/v1/accordion/{route}", json={"seed": 256, "moves": [{"card": "6D", "onto": "3C"}]})
    assert (answer.status_code, answer.json()["move_index"]) == (422, 0)


@pytest.mark.parametrize("game", ["neighbour-pile", "accordion"])
def test_a_layout_in_any_spelling_is_solved_and_its_solution_clears_it(service, game):
    layout = service.http.get(f"/v1/{game}/seeds/256").json()["layout"]
    respelled = json.loads(json.dumps(layout).replace("T", "10").replace("H", "♥").lower())
    advice = service.http.post(f"/v1/{game}/solve", json={"layout": respelled}).json()
    assert (advice["verdict"], advice["undo"]) == ("clearable", 0)
    assert service.http.post(f"/v1/{game}/replay", json={"seed": 256, "moves": advice["solution"]}).json()["cleared"]


def test_a_dead_end_says_how_far_back_to_go(service):
    def ask(moves):
        return service.http.post(f"{NP}/solve", json={"seed": 256, "moves": moves}).json()

    dead = ask(LOST["moves"])
    assert (dead["verdict"], dead["solution"]) == ("unclearable", None)
    assert ask(LOST["moves"][: -dead["undo"]])["verdict"] == "clearable"
    assert ask(LOST["moves"][: 1 - dead["undo"]])["undo"] == 1


def test_an_accordion_line_without_a_move_is_a_normal_answer(service):
    line = VECTORS["accordion_unclearable"][0]["line"].split()
    advice = service.http.post("/v1/accordion/solve", json={"layout": {"line": line}}).json()
    assert [advice[name] for name in ("verdict", "best", "exact", "solution", "undo")] == [
        "unclearable",
        52,
        True,
        [],
        None,
    ]


@pytest.mark.slow
def test_full_solvers_refuse_at_once_while_prepared_deals_are_served_and_a_killed_one_is_replaced(tmp_path):
    with Machine(tmp_path, SOLVER_QUEUE=2, WORKERS=1, PRACTICE_AHEAD=40) as service, ThreadPoolExecutor(8) as threads:
        service.wait_until_prepared()
        solvers = service.processes("child solver")
        for solver in solvers:
            solver.send_signal(signal.SIGSTOP)
        waiting = {threads.submit(service.http.post, f"{NP}/solve", json={"seed": 256}) for _ in range(8)}
        while len(waiting) > 3:
            done, waiting = wait(waiting, return_when=FIRST_COMPLETED)
            assert {(each.result().status_code, each.result().headers["retry-after"]) for each in done} == {(503, "1")}
        assert service.source(f"{NP}/practice/21") == service.source("/v1/accordion/daily") == "redis"
        assert service.http.post(f"{NP}/replay", json={"seed": 256}).status_code == 200

        for solver in solvers:
            solver.kill()
        assert [each.result().json()["verdict"] for each in waiting] == ["clearable"] * 3
        assert wait_for(lambda: service.source(f"{NP}/practice/999999") == "solver")
