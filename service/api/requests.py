"""Strict reading of a request's body."""

from typing import Any, TypeAlias

import msgspec
from litestar import Request
from litestar.datastructures import State
from litestar.exceptions import ClientException, InternalServerException

from service.api.problems import ProblemError

AnyRequest: TypeAlias = Request[object, object, State]

_WANTED = "send plain UTF-8 JSON"


class StrictRequest(AnyRequest):
    """Decodes `data` straight into its type. That stops at the first thing out of place, and so bounds the nesting."""

    async def body(self) -> bytes:
        if self.headers.get("content-encoding", "").lower() not in ("", "identity"):
            raise ProblemError(415, f"a Content-Encoding is not read; {_WANTED}", {"accept-encoding": "identity"})
        try:
            if body := await super().body():
                return body
        except ClientException:
            limit = self.route_handler.resolve_request_max_body_size()
            raise ProblemError(413, f"the body is over this route's limit of {limit} bytes") from None
        except InternalServerException:
            raise ProblemError(400, "the body was cut short") from None
        raise ProblemError(400, f"the body is not valid JSON: it is empty; {_WANTED}")

    async def json(self) -> Any:
        data = self.route_handler.parsed_fn_signature.parameters["data"]
        try:
            return msgspec.json.decode(await self.body(), type=data.annotation)
        except msgspec.ValidationError as error:
            # Only PySolFC's numbers may be strings, so the message does not suggest one.
            cause = str(error).replace("`int | str`", "`int`")
            raise ProblemError(422, f"the body does not fit this route: {cause}") from None
        except RecursionError:  # Only in a batch's layouts, which may carry any fields.
            raise ProblemError(422, "the body does not fit this route: it is nested too deeply") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ProblemError(400, f"the body is not valid JSON: {error}; {_WANTED}") from None
