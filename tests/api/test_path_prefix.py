import pytest

from tests.harness import ADMIN, assert_refused
from tests.sites import Machine, command


@pytest.mark.slow
def test_links_and_pages_carry_the_prefix_that_a_proxy_takes_off(tmp_path):
    with Machine(tmp_path, ROOT_PATH="/deals/") as service:
        get = service.http.get
        assert get("/v1/accordion/practice?count=1").json()["next"] == "/deals/v1/accordion/practice?first=2&count=1"
        request = {"game": "accordion", "kind": "seeds", "items": [1]}
        for _ in range(2):
            made = service.http.post("/v1/batches", json=request, headers=ADMIN)
            assert made.headers["location"] == f"/deals/v1/batches/{made.json()['id']}"
        assert get("/v1/batches?count=1", headers=ADMIN).json()["next"] == "/deals/v1/batches?offset=1&count=1"
        assert get("/openapi.json").json()["servers"] == [{"url": "/deals"}]
        assert '<base href="/deals/">' in get("/docs").text


@pytest.mark.parametrize("prefix", ["deals", "//elsewhere.example", '/"><script>', "/a/../b"])
def test_a_prefix_must_be_a_plain_path(prefix):
    assert_refused(command("status", ROOT_PATH=prefix), "ROOT_PATH must be a plain path")
