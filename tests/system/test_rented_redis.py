import re

import pytest

from service.store import server
from tests.harness import ADMIN, ROOT, TOKEN, RedisServer, assert_refused, free_port, wait_for
from tests.reference import SECRET
from tests.rented_redis import PASSWORD, Relay, TlsRedis, port_of, user_url, with_options
from tests.sites import Machine, command

NP = "/v1/neighbour-pile"
BATCH = {"game": "neighbour-pile", "kind": "seeds", "items": [1, 2, 3]}


def logged(service, event, words):
    return any(event in line and words in line for line in service.log().splitlines())


def test_deals_lists_and_readyz_work_with_redis_70_ms_away_behind_tls(tmp_path):
    with (
        TlsRedis(tmp_path) as redis,
        Relay(redis.tls_port) as relay,
        Machine(tmp_path, REDIS_URL=redis.tls_url(relay.port), WORKERS=1, PRACTICE_AHEAD=40) as service,
    ):
        batch_id = service.wait_until_prepared().submit(**BATCH)
        service.wait_until_ended(batch_id)
        relay.latency = 0.07
        redis.client.script_flush()
        # Each is asked until it is answered, since a busy machine may miss a deadline.
        assert wait_for(lambda: service.batch(batch_id))["done"] == 3
        seeds = wait_for(lambda: service.http.get(f"{NP}/seeds").json().get("seeds"))
        assert [seed["seed"] for seed in seeds] == [1, 2, 3]
        wait_for(lambda: service.http.get("/readyz").json()["status"] == "ready")
        wait_for(lambda: service.source(f"{NP}/seeds/1") == "redis")


def test_each_fault_is_named_in_readyz_the_503_and_both_logs_while_deals_go_on(tmp_path):
    def assert_named(fault):
        wait_for(lambda: service.http.get("/readyz").json()["redis"].startswith(fault), what=fault)
        assert service.http.get("/readyz").json()["status"] == "degraded"
        refused = service.http.post("/v1/batches", json=BATCH, headers=ADMIN)
        assert refused.status_code == 503 and refused.json()["detail"].startswith(f"Redis is {fault}")
        assert service.http.get(f"{NP}/practice/1").status_code == 200
        assert logged(service, '"Redis cannot be used"', fault)
        wait_for(lambda: logged(service, "worker waits for Redis", fault), what=f"the worker to log {fault}")

    with RedisServer(tmp_path) as redis, RedisServer(tmp_path / "primary") as primary:
        url = user_url(redis, "~* +@all resetpass >another")
        with Machine(tmp_path, REDIS_URL=url, WORKERS=1, PRACTICE_AHEAD=40) as service:
            assert_named(server.WRONG_PASSWORD)
            assert_refused(service.run("status"), server.WRONG_PASSWORD)
            user_url(redis, "~* +@all -@write")
            assert_named(server.NO_PERMISSION)
            user_url(redis, "~* +@all")
            service.wait_until_prepared()
            redis.client.replicaof("127.0.0.1", port_of(primary))
            assert_named(server.READ_ONLY)
            redis.client.replicaof("no", "one")
            service.wait_until_prepared()
            assert service.http.get("/readyz").json()["status"] == "ready"
        assert PASSWORD not in service.log() and "damaged" not in service.log()


def documented_rules():
    return re.search(r"ACL SETUSER dealproof on >\S+ (.*)", (ROOT / "docs" / "operations.md").read_text())[1]


def test_the_documented_acl_allows_all_that_the_service_needs(tmp_path):
    with RedisServer(tmp_path) as redis:
        url = user_url(redis, documented_rules())
        with Machine(tmp_path, REDIS_URL=url, WORKERS=1, PRACTICE_AHEAD=40) as service:
            batch_id = service.wait_until_prepared().submit(**BATCH)
            assert len(service.results(batch_id).splitlines()) == 3
            for path in f"{NP}/seeds", f"{NP}/daily", "/v1/batches", "/metrics":
                service.http.get(path, headers=ADMIN).raise_for_status()
            purges = ["purge", "--seeds", "1..3"], ["purge", "--batch", batch_id]
            for args in ["status"], ["audit"], ["calendar", "new-secret"], ["calendar", "accept"], *purges:
                assert service.run(*args).returncode == 0
            assert service.http.get("/readyz").json()["status"] == "ready"
        refused = {entry["object"].partition("|")[0] for entry in redis.client.acl_log(128)}
        assert refused <= {"client"} and "CLIENT" not in service.log()


def test_an_eviction_policy_is_a_warning(tmp_path):
    with (
        with_options(RedisServer(tmp_path), "--maxmemory-policy", "allkeys-lru") as redis,
        Machine(tmp_path, REDIS_URL=redis.url) as service,
    ):
        ready = service.http.get("/readyz").json()
        assert ready["status"] == "ready" and "allkeys-lru" in ready["warning"]
        assert "allkeys-lru" in service.log() and "allkeys-lru" in service.run("status").stdout


@pytest.mark.parametrize("mode", ["sentinel", "cluster"])
def test_a_sentinel_and_a_cluster_are_refused_by_name(tmp_path, mode):
    # A cluster also listens 10,000 above its port.
    redis = wait_for(lambda: port_of(candidate := RedisServer(tmp_path)) < 55_000 and candidate)
    if mode == "sentinel":
        (tmp_path / "sentinel.conf").write_text(f"bind 127.0.0.1\nport {port_of(redis)}\n")
        redis.command[1:] = tmp_path / "sentinel.conf", "--sentinel"
    else:
        with_options(redis, "--cluster-enabled", "yes")
    with redis:
        settings = {"REDIS_URL": redis.url, "DAILY_SECRET": SECRET, "DATA_DIR": tmp_path / "data", "PORT": free_port()}
        settings["ADMIN_TOKEN"] = TOKEN
        for role in "serve", "worker":
            assert_refused(command(role, **settings), f"{mode} mode, which is not supported")
