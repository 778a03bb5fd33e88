"""The one middleware: HEAD, CORS for the public routes, metrics and a microcache. It wraps the app, errors and all.

Litestar's own CORS and Prometheus middleware would double the cost of a request.
"""

from time import perf_counter, time
from typing import Any

from cachetools import LRUCache
from litestar.types import ASGIApp

from service.api import metrics
from service.api.solver_pool import CLIENT

_PRIVATE = ("/v1/batches", "/metrics")
_METHODS = frozenset({"GET", "HEAD", "POST", "DELETE", "OPTIONS"})

_ALWAYS = [(b"x-content-type-options", b"nosniff")]
# Sent whether or not the request has an Origin, so that a cached copy serves every caller.
_PUBLIC = [
    *_ALWAYS,
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"Dealproof-Source, ETag, Retry-After"),
]
_PREFLIGHT = [
    *_PUBLIC,
    (b"access-control-allow-methods", b"GET, HEAD, POST"),
    (b"access-control-allow-headers", b"Content-Type, If-None-Match, *"),
    (b"access-control-max-age", b"86400"),
]


def _allow_head(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    return name, value.replace(b"GET", b"GET, HEAD") if name == b"allow" else value


def with_cors_and_metrics(app: ASGIApp) -> ASGIApp:
    # An answer that came from memory is sent again until the clock's second ends. Days begin on a whole second.
    repeatable = LRUCache[object, tuple[str, Any, Any]](1024)

    async def middleware(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        began, key = perf_counter(), (int(time()), scope["path"], scope["query_string"])
        if key in repeatable and scope["method"] == "GET" and b"if-none-match" not in dict(scope["headers"]):
            route, *messages = repeatable[key]
            metrics.labelled(metrics.ANSWERS, route.split("/")[2], "memory").inc()
            metrics.count_request(route, "GET", 200, perf_counter() - began)
            for message in messages:
                await send(message)
            return
        start: Any = None
        CLIENT.set(receive)
        method = scope["method"] if scope["method"] in _METHODS else "other"
        added = _ALWAYS if scope["path"].startswith(_PRIVATE) else _PREFLIGHT if method == "OPTIONS" else _PUBLIC

        if method == "HEAD":
            scope = {**scope, "method": "GET", "is_head": True}

        async def send_on(message: Any) -> None:
            nonlocal start
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *added]
                if method == "OPTIONS" or message["status"] == 405:
                    message["headers"] = [_allow_head(*header) for header in message["headers"]]
                route = scope.get("path_template") or "none"
                metrics.count_request(route, method, message["status"], perf_counter() - began)
                start = message
            elif method == "HEAD":
                message["body"] = b""
            elif start["status"] == 200 and len(key[2]) < 100 and (b"dealproof-source", b"memory") in start["headers"]:
                repeatable[key] = scope["path_template"], start, message
            await send(message)

        await app(scope, receive, send_on)

    return middleware
