"""The yardstick for HTTP: one Litestar route with a constant body of BODY_BYTES bytes."""

import os

from litestar import Litestar, Response, get

BODY = b"0" * int(os.environ["BODY_BYTES"])


@get("/")
async def constant() -> Response[bytes]:
    return Response(BODY, media_type="application/json")


app = Litestar([constant], openapi_config=None)
