"""Prometheus metrics. Several API processes add up their counts through a shared folder."""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector

from dealproof.games.answers import Advice, Proof
from service.store.overview import Overview

disable_created_metrics()  # type: ignore[no-untyped-call]
_OWN = CollectorRegistry()
_REQUESTS = Counter("dealproof_requests", "Requests.", ["route", "method", "status"], registry=_OWN)
_SECONDS = Histogram(
    "dealproof_request_seconds",
    "Time to the start of the answer.",
    ["route"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5),
    registry=_OWN,
)
ANSWERS = Counter("dealproof_answers", "Deals and proofs answered.", ["game", "source"], registry=_OWN)
_PROOFS = Counter("dealproof_proofs", "Proofs made.", ["game", "verdict", "by"], registry=_OWN)
DAMAGED = Counter("dealproof_damaged_records", "Damaged records that the API met.", registry=_OWN)


@cache
def labelled(metric: Any, *labels: str | int) -> Any:
    """Looking labels up costs more than counting."""
    return metric.labels(*labels)


def count_request(route: str, method: str, status: int, seconds: float) -> None:
    labelled(_REQUESTS, route, method, status).inc()
    labelled(_SECONDS, route).observe(seconds)


def count_proof(answer: Proof | Advice) -> None:
    labelled(_PROOFS, answer.game, answer.verdict, "api").inc()


def _gauge(name: str, help: str, values: float | dict[str, int], label: str = "") -> Metric:
    if not isinstance(values, dict):
        return GaugeMetricFamily(f"dealproof_{name}", help, values)
    family = GaugeMetricFamily(f"dealproof_{name}", help, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


class _Scrape:
    """This service's counters, and what Redis says now, if it answers."""

    def __init__(self, store: Overview | None) -> None:
        self.store = store

    def collect(self) -> Iterator[Metric]:
        is_shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        counters = MultiProcessCollector(None) if is_shared else _OWN  # type: ignore[no-untyped-call]
        families = {family.name: family for family in counters.collect()}
        proofs = families.setdefault("dealproof_proofs", CounterMetricFamily("dealproof_proofs", "Proofs made."))
        for (game, verdict), count in self.store.proofs.items() if self.store else ():
            proofs.add_sample("dealproof_proofs_total", {"game": game, "verdict": verdict, "by": "workers"}, count)
        yield from families.values()
        yield _gauge("redis_up", "Whether Redis answered this scrape.", self.store is not None)
        if store := self.store:
            yield _gauge("redis_memory_bytes", "Memory that Redis uses.", store.server.used_memory)
            yield _gauge("redis_memory_limit_bytes", "Redis's memory limit; 0 for none.", store.server.memory_limit)
            yield _gauge("dailies_ready", "Days prepared in a row, counting today.", store.days_ready, "game")
            yield _gauge("queue_depth", "Jobs waiting.", store.queue_depths, "queue")
            yield _gauge("workers", "Workers heard from lately.", len(store.workers))
            yield _gauge("batches_unfinished", "Batches queued or running.", store.unfinished_batches)


def render(store: Overview | None) -> bytes:
    return generate_latest(_Scrape(store))
