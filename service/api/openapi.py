"""The OpenAPI document, built from the operations and their msgspec types."""

from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any

import msgspec

from service.api import problems
from service.api.operation import Operation
from service.api.params import Param
from service.api.problems import Problem
from service.api.replies import JSON
from service.api.service_routes import VERSION
from service.games.catalogue import GAMES

EXAMPLES = Path(__file__).with_name("examples.json")

_ABOUT = """Patience deals proved clearable ahead of time. A practice number or a date means the same cards for ever.

Every error is `application/problem+json`, and its `detail` names the cause. Every GET also answers HEAD.
Only the batch routes need a token; the others are open to any origin."""

_HEADERS: dict[str, dict[str, Any]] = {
    "Dealproof-Source": {
        "description": "Where this answer came from.",
        "schema": {"type": "string", "enum": ["memory", "redis", "solver"]},
    },
    "Dealproof-Rows": {
        "description": "How many rows follow. If fewer arrive, resume with `offset`.",
        "schema": {"type": "integer"},
    },
    "ETag": {"description": "Send it back in `If-None-Match` to get 304.", "schema": {"type": "string"}},
    "Cache-Control": {"description": "For `/daily`, never past midnight.", "schema": {"type": "string"}},
    "Location": {"description": "The path of the batch.", "schema": {"type": "string"}},
    "Retry-After": {"description": "Seconds to wait before trying again.", "schema": {"type": "integer"}},
}


def _reference(shape: type) -> dict[str, Any]:
    return {"schema": {"$ref": f"#/components/schemas/{shape.__name__}"}}


def _parameter(param: Param, is_in_path: bool) -> dict[str, Any]:
    return {
        "name": param.name,
        "in": "path" if is_in_path else "query",
        "required": is_in_path,
        "description": param.description,
        "schema": param.schema if param.default is None else {**param.schema, "default": param.default},
        **({} if param.example is None else {"example": param.example}),
    }


def _problems(operation: Operation) -> dict[int, str]:
    found = {400: "A parameter is wrong or does not apply here, or the body is not JSON."}
    if operation.in_path:
        found[404] = "Nothing is at this path."
    if operation.is_admin:
        found[401] = "The admin token is missing or wrong."
    if operation.body:
        found[413] = f"The body is over {operation.body_limit} bytes."
        found[422] = "The body does not fit."
    return found | operation.problems


def _describe(operation: Operation, examples: dict[str, Any]) -> dict[str, Any]:
    def content(shape: Any) -> dict[str, Any]:
        if isinstance(shape, tuple):
            return {media_type: {"schema": {"type": "string"}} for media_type in shape}
        return {JSON: {**_reference(shape), "example": examples.get(operation.id) or examples[shape.__name__]}}

    responses: dict[int, Any] = {
        operation.status: {
            "description": HTTPStatus(operation.status).phrase,
            "headers": {name: _HEADERS[name] for name in operation.headers},
            "content": content(operation.answer),
        }
    }
    if "ETag" in operation.headers:
        responses[304] = {"description": "The copy named in `If-None-Match` is still right."}
    for status, about in _problems(operation).items():
        responses[status] = {"description": about, "content": {problems.MEDIA_TYPE: _reference(Problem)}}
        if status in (429, 503):
            responses[status]["headers"] = {"Retry-After": _HEADERS["Retry-After"]}
    return {
        "operationId": operation.id,
        "summary": operation.summary,
        "tags": [operation.tag],
        "parameters": [_parameter(param, param.name in operation.in_path) for param in operation.params],
        **({"requestBody": {"required": True, "content": content(operation.body)}} if operation.body else {}),
        **({"security": [{"adminToken": []}]} if operation.is_admin else {}),
        "responses": {str(status): responses[status] for status in sorted(responses)},
    }


def _schemas(operations: Sequence[Operation], examples: dict[str, Any]) -> dict[str, Any]:
    rows: list[Any] = [game.shapes.row for game in GAMES.values()]
    used = [shape for each in operations for shape in (each.answer, each.body) if isinstance(shape, type)]
    _, schemas = msgspec.json.schema_components([*used, *rows, Problem], ref_template="#/components/schemas/{name}")
    for shape in (*rows, Problem):
        schemas[shape.__name__]["examples"] = [examples[shape.__name__]]
    # The store knows games only by the catalogue, so its types cannot list them.
    rules = [rule for game in GAMES.values() for rule in game.rules if rule]
    schemas["BatchRequest"]["properties"]["game"] = {"type": "string", "enum": list(GAMES)}
    schemas["BatchRequest"]["properties"]["stock_rule"] = {
        "anyOf": [{"type": "string", "enum": rules}, {"type": "null"}]
    }
    return dict(sorted(schemas.items()))


def document(operations: Sequence[Operation]) -> bytes:
    examples = msgspec.json.decode(EXAMPLES.read_bytes())
    paths: dict[str, Any] = {}
    for operation in operations:
        paths.setdefault(operation.path, {})[operation.method.lower()] = _describe(operation, examples)
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "dealproof", "version": VERSION, "description": _ABOUT},
        "paths": paths,
        "components": {
            "schemas": _schemas(operations, examples),
            "securitySchemes": {"adminToken": {"type": "http", "scheme": "bearer"}},
        },
    }
    return msgspec.json.format(msgspec.json.encode(whole), indent=1) + b"\n"
