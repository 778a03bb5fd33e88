import asyncio
import os
import signal
import time
from functools import partial

import psutil
import pytest

from service.api import solver_pool
from service.api.problems import ProblemError
from service.api.solver_pool import SolverPool
from tests.harness import is_alive, wait_for


@pytest.fixture
def pool(monkeypatch):
    """One process, and room for one request to wait. Loading the kernels is left to the tests of the service."""
    monkeypatch.setattr(solver_pool, "warm_games", os.getpid)
    pool = SolverPool(processes=1, waiting=1, niceness=3)
    yield pool
    pool.close()


def test_work_runs_in_another_process_at_lower_priority_until_the_pool_is_closed(pool):
    pool.start()
    solver = psutil.Process(asyncio.run(pool.run(os.getpid)))
    assert solver.pid != os.getpid() and solver.nice() == min(19, os.nice(0) + 3)
    with pytest.raises(ZeroDivisionError):
        asyncio.run(pool.run(divmod, 1, 0))
    assert pool.fault() is None
    pool.close()
    wait_for(lambda: not is_alive(solver))


def test_a_full_pool_refuses_and_takes_work_again_afterwards(pool):
    async def ask_three():
        return await asyncio.gather(*(pool.run(time.sleep, 0.01) for _ in range(3)), return_exceptions=True)

    pool.start()
    first, second, third = asyncio.run(ask_three())
    assert first is second is None and isinstance(third, ProblemError)
    assert asyncio.run(pool.run(divmod, 7, 2)) == (3, 1)


def test_a_killed_process_is_replaced_and_is_no_fault(pool):
    pool.start()
    killed = asyncio.run(pool.run(os.getpid))
    os.kill(killed, signal.SIGKILL)
    assert asyncio.run(pool.run(os.getpid)) != killed
    assert pool.fault() is None


@pytest.mark.parametrize(
    ("fails", "fault"), [(partial(int, "x"), "ValueError"), (partial(os._exit, 1), "BrokenProcessPool")]
)
def test_solvers_that_cannot_be_loaded_are_a_fault(pool, monkeypatch, fails, fault):
    monkeypatch.setattr(solver_pool, "warm_games", fails)
    pool.start()
    assert wait_for(pool.fault) == fault
