"""The library's `verify` on several processes: it stops when it is left, and loses no row."""

import signal
import subprocess
import sys
import threading
from itertools import count, islice

import psutil
import pytest

import dealproof
from dealproof.parallel import in_order
from tests.harness import is_alive, wait_for

pytestmark = pytest.mark.slow

# With a second thread the workers are spawned, as they are on macOS and Windows, and not forked.
STARTS = {"forked": "", "spawned": "threading.Thread(target=threading.Event().wait, daemon=True).start()"}
# The items after the first 33 are slow, so a script that waits for those it has handed out times out.
SCRIPT = """import itertools, threading, dealproof
{start}
easy = {{"table": ["2H"], "covered_by": [[]], "pile": "AH", "stock": []}}
wide = dealproof.game("tripeaks", table={{"covered_by": [[]] * 64, "stock": 20}})
many = itertools.chain([easy] * 33, itertools.repeat(1))
rows = wide.verify(many, jobs=2, effort=20)
print(len(list(itertools.islice(rows, 33))), flush=True)
input()
"""


@pytest.mark.parametrize(
    ("start", "how"),
    [("forked", "its end"), ("forked", signal.SIGINT), ("forked", signal.SIGTERM), ("spawned", signal.SIGKILL)],
)
def test_a_script_without_a_main_guard_takes_its_workers_with_it(tmp_path, start, how):
    (tmp_path / "script.py").write_text(SCRIPT.format(start=STARTS[start]))
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": tmp_path}
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.default_int_handler)}
    with subprocess.Popen([sys.executable, "script.py"], **options, **heed) as script:
        assert script.stdout.readline() == "33\n"
        workers = psutil.Process(script.pid).children()
        script.stdin.close() if how == "its end" else script.send_signal(how)
        script.wait(60)
    assert len(workers) >= 2
    wait_for(lambda: not any(map(is_alive, workers)), 60)


CARDS = """import dataclasses, msgspec
STEP = 2
@dataclasses.dataclass
class Plain:
    n: int
    def moved(self): return self.n + STEP
class Packed(msgspec.Struct):
    n: int
    def moved(self): return self.n + STEP
"""
SENDS_CLASSES = """import functools, os, runpy, threading
from dealproof.parallel import in_order
{start}
def work(card, part): return card(*part).moved(), os.getpid()
loaded = runpy.run_path("cards.py")
for card in Plain, loaded["Plain"], Packed, loaded["Packed"]:
    moved, processes = zip(*in_order(functools.partial(work, card), range(3), 2, 1))
    print(*moved, "on", len(set(processes)))
"""


@pytest.mark.parametrize("start", STARTS)
def test_classes_from_a_script_or_a_loaded_file_work_on_any_number_of_jobs(tmp_path, start):
    (tmp_path / "cards.py").write_text(CARDS)
    command = [sys.executable, "-c", CARDS + SENDS_CLASSES.format(start=STARTS[start])]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    # cloudpickle cannot rebuild a Struct's class, so that work comes back to the caller.
    processes = [3, 3, 3, 3] if start == "forked" else [3, 3, 1, 1]
    assert (result.stdout.splitlines(), result.stderr) == ([f"2 3 4 on {each}" for each in processes], "")


def test_an_error_in_a_worker_keeps_its_class_and_its_traceback():
    class Mine(Exception):
        pass

    def fail_at_three(part):
        if part == [3]:
            raise Mine
        return part

    results = []
    with pytest.raises(Mine) as error:
        results.extend(in_order(fail_at_three, range(9), 2, 1))
    assert results == [[0], [1], [2]] and error.traceback[-1].name == "fail_at_three"


def workers():
    return [child for child in psutil.Process().children() if "resource_tracker" not in " ".join(child.cmdline())]


def test_two_iterators_can_be_open_and_closing_one_ends_its_workers():
    golf, before = dealproof.game("golf"), set(workers())
    first, second = golf.verify(count(), jobs=2), golf.verify(count(), jobs=2)
    expected = list(golf.verify(range(200)))
    assert list(islice(zip(first, second, strict=True), 100)) == [(row, row) for row in expected[:100]]
    second.close()
    assert list(islice(first, 100)) == expected[100:] and len(set(workers()) - before) == 2
    first.close()
    assert set(workers()) <= before


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_rows_before_an_error_in_the_input_all_come_out(jobs):
    def seeds():
        yield from range(500)
        raise KeyError("mine")

    rows = []
    with pytest.raises(KeyError, match="mine"):
        rows.extend(dealproof.game("neighbour-pile").verify(seeds(), jobs=jobs))
    assert [row["seed"] for row in rows] == list(range(500))


def test_a_killed_worker_is_an_error_and_not_a_wait_for_ever():
    before, rows = set(workers()), dealproof.game("golf").verify(count(), jobs=2)
    assert len(list(islice(rows, 50))) == 50
    (set(workers()) - before).pop().kill()
    with pytest.raises(ChildProcessError, match="try fewer jobs"):
        list(rows)


def test_ctrl_c_is_heard_during_a_long_pass_and_later_proofs_are_unharmed():
    wide = dealproof.game("tripeaks", table={"covered_by": [[]] * 64, "stock": 8})
    usual = dealproof.game("tripeaks")
    before, threads = usual.prove(1), set(threading.enumerate())

    def press():
        wait_for(lambda: len(threading.enumerate()) > len(threads) + 1)
        signal.raise_signal(signal.SIGINT)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=press).start()
        for seed in range(20):
            wide.prove(seed, effort=6)
    signal.signal(signal.SIGINT, earlier)
    assert usual.prove(1) == before
    wait_for(lambda: set(threading.enumerate()) <= threads)
