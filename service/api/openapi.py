"""The OpenAPI document: Litestar's, patched where it would mislead a reader or a generated client."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import msgspec
from litestar import Litestar, Router
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, SecurityScheme, Server
from litestar.routes import HTTPRoute

from dealproof import __version__
from dealproof.games.catalogue import GAMES
from service.api import problems
from service.api.batch_routes import MEDIA_TYPES
from service.api.replies import JSON

Json: TypeAlias = dict[str, Any]

_ABOUT = """Patience deals proved clearable ahead of time. A practice number or a date means the same cards for ever.

For a hint, send the moves so far to `/solve`: the hint is the first move of `solution`.
Every error is `application/problem+json`, and its `detail` names the cause. Every GET also answers HEAD.

Only the batch routes need a token; the others are open to any origin. Press Authorize and paste it in.
"""
_SCHEMAS = "#/components/schemas/"
_TOKEN = "The admin token is in the file `admin-token` in the service's data folder, or in `DEALPROOF_ADMIN_TOKEN`."


def _patch_responses(operation: Json) -> None:
    """Litestar describes its own errors, and knows nothing of the guard, 304 or the formats of a stream."""
    responses = operation["responses"]
    errors = {"400": "A parameter is wrong or does not apply here, or the body is not plain UTF-8 JSON."}
    responses.pop("400", None)
    if "security" in operation:
        errors["401"] = "The admin token is missing or wrong."
    if any(parameter["in"] == "path" for parameter in operation.get("parameters", ())):
        errors["404"] = "Nothing is at this path."
    if "requestBody" in operation:
        errors |= {"413": "The body is too large.", "415": "The body has a Content-Encoding."}
    for status, description in errors.items():
        content = {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        responses.setdefault(status, {"description": description, "content": content})
    for status in responses.keys() & {"429", "503"}:
        responses[status]["headers"] = {"Retry-After": {"description": "In seconds.", "schema": {"type": "integer"}}}
    headers = responses.get("200", {}).get("headers", {})
    if "ETag" in headers:
        responses["304"] = {"description": "The copy named in `If-None-Match` is still right."}
    if "Dealproof-Rows" in headers:
        responses["200"]["content"] = {each: {"schema": {"type": "string"}} for each in MEDIA_TYPES.values()}
    for response in responses.values():
        if headers := response.pop("headers", None):
            response["headers"] = dict(sorted(headers.items()))  # Litestar's order differs from run to run.
    operation["responses"] = dict(sorted(responses.items()))


def _patch_parameter(parameter: Json) -> None:
    """An option can be left out, but is never null. Bounds are whole numbers, which Litestar writes as floats."""
    schema = parameter["schema"]
    if schema.pop("oneOf", None):
        schema["type"] = "string"
    schema |= {bound: int(schema[bound]) for bound in ("minimum", "maximum") if bound in schema}


def _add_example(part: Json, examples: Json) -> None:
    """To a request body or a response, by the name of its schema."""
    if (content := part.get("content", {}).get(JSON)) and (
        name := content["schema"]["$ref"].split("/")[-1]
    ) in examples:
        content["example"] = examples[name]


def _structs(app: Litestar) -> Iterator[type]:
    for route in app.routes:
        for handler in route.route_handlers if isinstance(route, HTTPRoute) else ():
            signature = handler.parsed_fn_signature
            fields = [signature.parameters.get("data"), *signature.return_type.inner_types]
            yield from (field.annotation for field in fields if field and field.is_subclass_of(msgspec.Struct))
    for game in GAMES.values():
        yield from (game.types.deal, game.types.row)
    yield problems.Problem


def _schemas(app: Litestar) -> Json:
    """From msgspec, because Litestar's leave out docstrings and `forbid_unknown_fields`."""
    _, schemas = msgspec.json.schema_components(list(_structs(app)), ref_template=_SCHEMAS + "{name}")
    for schema in schemas.values():
        for name, field in schema["properties"].items():
            # openapi-typescript takes a property with a default for a required one, which is true only of answers.
            if "default" in field:
                default = field.pop("default")
                if schema.get("additionalProperties", True):
                    schema["required"].append(name)
                elif default is not None:
                    said = f"Default: `{msgspec.json.encode(default).decode()}`."
                    field["description"] = f"{field.get('description', '')} {said}".lstrip()
    # The store knows games only by the catalogue, so its types cannot list them.
    rules = list(dict.fromkeys(rule for game in GAMES.values() for rule in game.stock_rules if rule))
    request = schemas["BatchRequest"]["properties"]
    request["layouts"]["anyOf"][0]["items"] = {"type": "object", "additionalProperties": True}
    request["game"] = {"type": "string", "enum": list(GAMES)}
    request["stock_rule"] = {"anyOf": [{"type": "string", "enum": rules}, {"type": "null"}]}
    _name_games(schemas)
    _name_layouts(schemas)
    return dict(sorted(schemas.items()))


def _name_games(schemas: Json) -> None:
    """One type may serve several games, so its `game` is text. Here it gets their names."""
    for game in GAMES.values():
        answers = game.types.deal, game.types.proof, game.types.row, game.types.advice, game.types.outcome
        names = {f"{kind}{answer.__name__}" for answer in answers for kind in ("", "Todays", "Dated", "Practice")}
        for name in names & schemas.keys():
            field = schemas[name]["properties"]["game"]
            field["enum"] = list(dict.fromkeys([*field.get("enum", ()), game.name]))


def _name_layouts(schemas: Json) -> None:
    """A generated client has a class for each schema, and must be able to send back the layout that it was dealt."""
    empty = schemas["EmptyPileLayout"] = schemas.pop("GivenGolfLayout") | {"title": "EmptyPileLayout"}
    empty["properties"]["pile"] = {"type": "null"}
    schemas["NeighbourPileLayout"] = schemas["GolfLayout"] | {"title": "NeighbourPileLayout"}
    for name, schema in schemas.items():
        field = schema["properties"].get("layout", {})
        usual = {"$ref": _SCHEMAS + ("NeighbourPileLayout" if "NeighbourPile" in name else "GolfLayout")}
        if "GivenGolfLayout" in str(field):
            choices = [usual, {"$ref": _SCHEMAS + "EmptyPileLayout"}, *field.get("anyOf", [])[1:]]
            schema["properties"]["layout"] = {"anyOf": choices}
        elif "GolfLayout" in str(field):
            field |= usual
        elif "GivenTriPeaksLayout" in str(field):
            choices = [{"$ref": _SCHEMAS + "TriPeaksLayout"}, *field.get("anyOf", [field])]
            schema["properties"]["layout"] = {"anyOf": choices}


def document(api: Router, root_path: str) -> bytes:
    config = OpenAPIConfig(
        "dealproof",
        __version__,
        description=_ABOUT + _TOKEN,
        servers=[Server(root_path or "/")],
        components=Components(security_schemes={"adminToken": SecurityScheme("http", _TOKEN, scheme="bearer")}),
        use_handler_docstrings=True,
        # For the routes of a game: its part of the path, and then the handler's name, as in `neighbour_pile_daily`.
        operation_id_creator=lambda handler, method, path: f"{path[1]}_{handler.handler_name}".replace("-", "_"),
    )
    app = Litestar([api], openapi_config=config, logging_config=None)
    whole: Json = app.openapi_schema.to_schema()
    examples: Json = {}
    for file in Path(__file__).with_name("examples").iterdir():
        examples |= msgspec.json.decode(file.read_bytes())
    for operation in (operation for path in whole["paths"].values() for operation in path.values()):
        _patch_responses(operation)
        for parameter in operation.get("parameters", ()):
            _patch_parameter(parameter)
        for part in operation.get("requestBody", {}), *operation["responses"].values():
            _add_example(part, examples)
    schemas = whole["components"]["schemas"] = _schemas(app)
    for name in examples.keys() & {"Problem", *(game.types.row.__name__ for game in GAMES.values())}:
        schemas[name]["examples"] = [examples[name]]
    return msgspec.json.format(msgspec.json.encode(whole), indent=1) + b"\n"
