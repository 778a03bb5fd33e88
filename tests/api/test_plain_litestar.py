"""A handler that is written as Litestar's manual says works among the game routes."""

from typing import Annotated

import pytest
from litestar import Response, Router, get
from litestar.datastructures import Cookie
from litestar.params import QueryParameter
from litestar.testing import create_test_client

from service.api.replies import cacheable, uncached
from service.api.requests import AnyRequest, StrictRequest, check_parameters


@pytest.mark.filterwarnings("ignore:.*deprecated inferred style")
@pytest.mark.parametrize("reply", [lambda _, value: uncached(value), lambda to, value: cacheable(to, value, "", {})])
def test_a_decorators_status_headers_and_cookies_and_plain_parameters_all_work(reply):
    @get("/", status_code=203, response_headers={"x-mine": "1"}, response_cookies=[Cookie("mine", value="2")])
    async def handler(
        request: AnyRequest,
        count: Annotated[int, QueryParameter(name="n", ge=1, le=9)],
        tags: list[str],
        blind: bool = False,
        note: str = "",
    ) -> Response[list]:
        return reply(request, [count, tags, blind, note])

    router = Router("/", route_handlers=[handler], before_request=check_parameters, request_class=StrictRequest)
    with create_test_client([router], logging_config=None) as client:
        answer = client.get("/?blind=true&n=07&tags=a&tags=b&note=x")
    assert (answer.status_code, answer.json()) == (203, [7, ["a", "b"], True, "x"])
    assert (answer.headers["x-mine"], answer.cookies["mine"]) == ("1", "2")
