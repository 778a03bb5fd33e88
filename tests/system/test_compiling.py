import json
import signal

from dealproof.games.catalogue import GAMES
from tests.harness import Running, Service, is_alive, wait_for

NP = "/v1/neighbour-pile"


def test_a_first_start_compiles_in_children_and_says_so_and_the_next_compiles_nothing(tmp_path):
    def start_and_see_who_compiles():
        service.log_file.write_text("")
        with service:
            for game in GAMES:
                assert service.http.get(f"/v1/{game}/daily").status_code == 200
                assert service.http.post(f"/v1/{game}/solve", json={"seed": 256}).status_code == 200
            assert service.wait_until_prepared().http.get(f"{NP}/daily?stock_rule=any-time").status_code == 200
            assert service.http.get("/readyz").json()["status"] == "ready"
            lines = service.log().splitlines()
            compilers = {json.loads(line)["process"] for line in lines if "compiling the solvers" in line}
            # One that lived on would keep the compiler's memory.
            assert not compilers & {service.process.pid, *(process.pid for process in service.family())}
        assert "Traceback" not in service.log()
        return compilers

    service = Service(tmp_path, NUMBA_CACHE_DIR=tmp_path / "cache")
    assert start_and_see_who_compiles()
    assert not start_and_see_who_compiles()


def test_a_stop_does_not_wait_for_the_compiler(tmp_path):
    service = Service(tmp_path, NUMBA_CACHE_DIR=tmp_path / "cache")
    with Running(service.command, service.env, service.log_file) as starting:
        for compiler in wait_for(lambda: starting.processes("child solver")):
            compiler.suspend()
        family = starting.family()
        assert starting.stop(signal.SIGINT) == 0
        wait_for(lambda: not any(map(is_alive, family)))
        assert "Traceback" not in starting.log()


def test_a_solver_that_cannot_run_is_not_ready_but_prepared_deals_are_served(tmp_path):
    with Service(tmp_path, GAMES="neighbour-pile", PRACTICE_AHEAD=1000) as service:
        service.wait_until_prepared()
    (tmp_path / "numba.py").write_text("raise ImportError('a broken install')")
    with Service(tmp_path, PYTHONPATH=tmp_path, WORKERS=0) as service:
        assert service.source(f"{NP}/practice/1") == service.source(f"{NP}/practice/random?difficulty=hard") == "redis"
        ready = wait_for(lambda: "solvers" in (answer := service.http.get("/readyz").json()) and answer)
        assert (ready["status"], ready["solvers"]) == ("degraded", "ImportError")
        assert "a broken install" in service.log()
