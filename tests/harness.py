"""Real processes for the tests: the service, a Redis of its own, and the command line."""

import json
import os
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families
from redis import Redis, RedisError

from service.cli.supervisor import private_redis
from tests.reference import SECRET

ROOT = Path(__file__).parents[1]
DEALPROOF = str(Path(sys.executable).with_name("dealproof"))
TOKEN = "test-admin-token"
ADMIN = {"Authorization": f"Bearer {TOKEN}"}
# Otherwise each client would first load every certificate authority.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def free_port():
    """It is left in TIME_WAIT. For a minute a server may ask for it, but the system gives it to no other test."""
    with socket.create_server(("127.0.0.1", 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return probe.getsockname()[1]


def wait_for(condition, seconds=120, what=None):
    """The condition's first true value. The deadline only keeps a broken run from hanging."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"gave up waiting for {what or condition}"
        time.sleep(min(0.5, 0.02 + waited / 15))
    return value


def environment(**settings):
    """Upper-case names get the DEALPROOF_ prefix, apart from a few of the system's. None unsets."""
    system = ("PATH", "HOME", "PYTHON", "XDG_", "NUMBA_")
    env = {name: value for name, value in os.environ.items() if not name.startswith("DEALPROOF_")}
    env |= {name if name.startswith(system) else f"DEALPROOF_{name}": value for name, value in settings.items()}
    return {name: str(value) for name, value in env.items() if value is not None}


def dealproof(*args, stdin=None, program=DEALPROOF, **settings):
    """Run a command to its end. Without DATA_DIR it gets a folder that does not exist, never the user's."""
    env = environment(**{"DATA_DIR": ROOT / "tests" / "no-such-folder", **settings})
    return subprocess.run([program, *map(str, args)], env=env, input=stdin, capture_output=True, text=True, timeout=300)


def rows(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def assert_refused(result, cause):
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1, result.stderr


def ignoring_the_dead(action):
    """The action, made to give None if a process that it looks at has ended."""

    def attempt(*args):
        with suppress(psutil.NoSuchProcess):
            return action(*args)

    return attempt


@ignoring_the_dead
def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


class Running:
    """A process, with its output in a file. Leaving the `with` block ends it and all that it started."""

    def __init__(self, command, env, log_file, **options):
        self.command, self.env, self.log_file, self.options = command, env, log_file, options
        self.process = None
        log_file.parent.mkdir(parents=True, exist_ok=True)

    def is_up(self):
        return True

    def start(self):
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(self.command, env=self.env, stdout=log, stderr=log, **self.options)
        return self.wait_until_up()

    def wait_until_up(self):
        try:
            wait_for(lambda: self.process.poll() is not None or self.is_up())
            assert self.process.poll() is None, self.log()
        except BaseException:
            self.stop()
            raise
        return self

    def log(self):
        return self.log_file.read_text()

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def processes(self, text):
        """Its descendants with this text in their command line, parents first.

        Forked ones share a command line, and are found by name: "child api", "child worker" or "child solver".
        """
        matches = ignoring_the_dead(lambda process: text in " ".join([*process.cmdline(), "child", process.name()]))
        return list(filter(matches, self.family()))

    def stop(self, how=signal.SIGTERM):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(how)
            try:
                self.process.wait(30)
            finally:
                self.process.kill()
        return self.process.returncode

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class RedisServer(Running):
    """A Redis that the service does not supervise."""

    def __init__(self, folder, password=None):
        port = free_port()
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{port}/0"
        self.client = Redis.from_url(self.url, protocol=2)
        files = Path(folder) / "own-redis"
        options = ["--bind", "127.0.0.1", "--port", str(port), "--dir", str(files), "--save", ""]
        options += ["--appendonly", "yes", "--appendfsync", "no", "--requirepass", password or ""]
        super().__init__([private_redis.find_server(), *options], None, files / "log")

    def is_up(self):
        with suppress(RedisError):
            return self.client.ping()


class Workers(Running):
    def __init__(self, folder, **settings):
        defaults = {"DATA_DIR": Path(folder) / "data", "DAILY_SECRET": SECRET, "WORKERS": 1}
        super().__init__([DEALPROOF, "worker"], environment(**defaults | settings), Path(folder) / "worker.log")


class Service(Running):
    """`dealproof serve` on a free port, with one worker that prepares only a little."""

    def __init__(self, folder, program=DEALPROOF, **settings):
        self.folder = Path(folder) / "data"
        self.settings = {
            "DATA_DIR": self.folder,
            "PORT": free_port(),
            "DAILY_SECRET": SECRET,
            "ADMIN_TOKEN": TOKEN,
            "WORKERS": 1,
            "PRACTICE_AHEAD": 40,
            "DAYS_AHEAD": 2,
            **settings,
        }
        self.url = f"http://127.0.0.1:{self.settings['PORT']}"
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False, verify=NO_TLS)
        super().__init__([str(program), "serve"], environment(**self.settings), Path(folder) / "serve.log", cwd=folder)

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.http.get("/healthz").is_success

    @property
    def redis_url(self):
        return self.settings.get("REDIS_URL") or private_redis.url(self.folder)

    @property
    def redis(self):
        return Redis.from_url(self.redis_url, protocol=2)

    def run(self, *args, **options):
        """A command with this service's settings."""
        return dealproof(*args, **self.settings | options)

    def source(self, path):
        return self.http.get(path).headers["dealproof-source"]

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def wait_until_prepared(self):
        def is_prepared():
            days = self.http.get("/readyz").json()["dailies_ready"] or {}
            last = self.settings["PRACTICE_AHEAD"]
            pages = (f"/v1/{game}/practice?first={max(1, last - 39)}&count={min(last, 40)}" for game in days)
            has_days = days and min(days.values()) > self.settings["DAYS_AHEAD"]
            return has_days and all(self.source(page) == "redis" for page in pages)

        wait_for(is_prepared, 300)
        return self

    def submit(self, game="neighbour-pile", kind="seeds", **more):
        answer = self.http.post("/v1/batches", json={"game": game, "kind": kind, **more}, headers=ADMIN)
        assert answer.status_code == 202, answer.text
        return answer.json()["id"]

    def batch(self, batch_id):
        """Empty while Redis is away."""
        answer = self.http.get(f"/v1/batches/{batch_id}", headers=ADMIN)
        return {} if answer.status_code == 503 else answer.raise_for_status().json()

    def wait_until_ended(self, batch_id):
        return wait_for(lambda: (batch := self.batch(batch_id)).get("ended_at") and batch, 300)

    def results(self, batch_id, **query):
        self.wait_until_ended(batch_id)
        return self.http.get(f"/v1/batches/{batch_id}/results", params=query, headers=ADMIN).raise_for_status().text
