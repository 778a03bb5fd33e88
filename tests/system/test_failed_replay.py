"""Here every process starts with rules that score a column differently, so that they disagree with the solver."""

import pytest

from tests.harness import Service, dealproof


@pytest.fixture
def disagreeing(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import dealproof.games.pile.neighbour_pile as r; r.COLUMN_BONUS += 1")
    return {"PYTHONPATH": tmp_path}


@pytest.mark.parametrize("command", ["deal 1", "solve --seed 256", "verify --seeds 256..257"])
def test_a_command_prints_nothing_and_exits_with_70(disagreeing, command):
    result = dealproof(*command.split(), **disagreeing)
    assert (result.returncode, result.stdout) == (70, "") and "a fault in dealproof" in result.stderr


def test_the_api_deals_nothing_and_logs_it(tmp_path, disagreeing):
    with Service(tmp_path, WORKERS=0, **disagreeing) as service:
        for path in "daily", "practice/1", "seeds/256":
            answer = service.http.get(f"/v1/neighbour-pile/{path}")
            assert (answer.status_code, answer.headers["cache-control"]) == (500, "no-store")
            assert "FailedReplay" in answer.json()["detail"]
        assert "not par 1540" in service.log() and service.http.get("/v1/accordion/practice/1").is_success
