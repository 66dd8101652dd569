"""The site: its pages and its API, in one ASGI application."""

from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.staticfiles import StaticFiles

from ryzykanci_referee.web import metrics
from ryzykanci_referee.web.api import (
    accounts,
    admin,
    bots,
    contest,
    games,
    people,
    practice,
    submissions,
)
from ryzykanci_referee.web.api.common import Problem
from ryzykanci_referee.web.error_responses import REFUSALS, refuse
from ryzykanci_referee.web.guard import Guard
from ryzykanci_referee.web.pages import admin as admin_pages
from ryzykanci_referee.web.pages import guides, my, public, sign_in
from ryzykanci_referee.web.play import routes as play
from ryzykanci_referee.web.site import Site
from ryzykanci_referee.web.wheel import RELEASE

API = "/api/v1"
API_ROUTERS: list[APIRouter] = [
    contest.router,
    bots.router,
    games.router,
    submissions.router,
    practice.router,
    play.api,
    accounts.router,
    admin.router,
    people.router,
]
PAGE_ROUTERS: list[APIRouter] = [
    public.router,
    guides.router,
    sign_in.router,
    my.router,
    admin_pages.router,
    play.pages,
    metrics.router,
]


def make_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="Ryzykanci",
        version=RELEASE,
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # These two load scripts from other hosts.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site, app.state.registry = site, metrics.new_registry(site)
    for router in PAGE_ROUTERS:  # Routes are tried in order, and most requests are for pages.
        app.include_router(router)
    for router in API_ROUTERS:
        refusal = {"model": Problem, "description": "Refused, with the cause."}
        app.include_router(router, prefix=API, responses={"4XX": refusal, 503: refusal})
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")), "static")
    for kind in REFUSALS:
        app.add_exception_handler(kind, refuse)
    app.add_middleware(Guard, site=site)
    app.add_middleware(metrics.Timing, registry=app.state.registry)
    return app
