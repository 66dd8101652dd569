"""/healthz, and /metrics for Prometheus."""

import time
from collections.abc import Iterator

import prometheus_client as prometheus
from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.play.reviews.queue import count_waiting
from ryzykanci_referee.ladder.results.standings import active_versions, games_stored
from ryzykanci_referee.ladder.views.contest import (
    database_works,
    matches_set_aside,
    practice_waiting,
)
from ryzykanci_referee.web.site import Site, TheSite

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
def health(site: TheSite) -> Response:
    healthy = database_works(site.ladder) and site.service.healthy
    return JSONResponse({"healthy": healthy}, 200 if healthy else 503)


@router.get("/metrics")
def metrics(request: Request) -> Response:
    text = prometheus.generate_latest(request.app.state.registry)
    return Response(text, media_type=prometheus.CONTENT_TYPE_LATEST)


def new_registry(site: Site) -> prometheus.CollectorRegistry:
    registry = prometheus.CollectorRegistry()
    registry.register(_LadderCollector(site))
    prometheus.ProcessCollector(registry=registry)
    return registry


class Timing:
    """Times every request, labelled by its route's name so that the labels are few."""

    def __init__(self, app: ASGIApp, registry: prometheus.CollectorRegistry) -> None:
        self._app = app
        self._seconds = prometheus.Histogram(
            "ryzykanci_request_seconds",
            "Time until a response begins.",
            ["route", "status"],
            registry=registry,
            buckets=(0.01, 0.05, 0.2, 1, 5),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "name", "other")
                seconds = time.perf_counter() - started
                self._seconds.labels(route, message["status"]).observe(seconds)
            await send(message)

        await self._app(scope, receive, timed)


class _LadderCollector(Collector):
    def __init__(self, site: Site) -> None:
        self._site = site

    def collect(self) -> Iterator[Metric]:
        overloaded = self._site.overload() is not None
        with self._site.ladder.reading() as session:
            versions = active_versions(session)
            counters = {
                "games": ("Games stored.", games_stored(session)),
                "matches_set_aside": ("Given up after 3 host faults.", matches_set_aside(session)),
            }
            gauges = {
                "bots": ("Bots on the ladder.", len(versions)),
                "bots_benched": ("Bots that are benched.", sum(bool(v.benched) for v in versions)),
                "submissions_waiting": ("Not yet checked.", len(submissions.waiting(session))),
                "practice_waiting": ("Practice matches not yet played.", practice_waiting(session)),
                "reviews_waiting": ("Reviews not yet done.", count_waiting(session)),
                "healthy": ("0 if the ladder is stopped or paused.", self._site.service.healthy),
                "host_overloaded": ("1 if other work crowds the cores.", overloaded),
            }
        for name, (meaning, value) in counters.items():
            yield CounterMetricFamily(f"ryzykanci_{name}", meaning, value)
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"ryzykanci_{name}", meaning, value)
