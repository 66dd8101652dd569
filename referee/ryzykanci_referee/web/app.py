"""The site: its pages and its API, in one ASGI application."""

from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.staticfiles import StaticFiles

from ryzykanci_referee.web import metrics
from ryzykanci_referee.web.api import (
    accounts,
    bots,
    check,
    contest,
    games,
    practice,
    reviews,
    submissions,
)
from ryzykanci_referee.web.api.admin import bots as admin_bots
from ryzykanci_referee.web.api.admin import class_lists, downloads, finals, package_requests, people
from ryzykanci_referee.web.api.admin import contest as admin_contest
from ryzykanci_referee.web.error_responses import HANDLED, error_response
from ryzykanci_referee.web.guard import Guard
from ryzykanci_referee.web.pages import admin as admin_pages
from ryzykanci_referee.web.pages import guides, my, public, sign_in
from ryzykanci_referee.web.parameters import Problem
from ryzykanci_referee.web.play import routes as play
from ryzykanci_referee.web.site import Site
from ryzykanci_referee.web.wheel import RELEASE

API = "/api/v1"
_ADMIN_MODULES = (
    admin_contest,
    people,
    class_lists,
    admin_bots,
    package_requests,
    finals,
    downloads,
)
_API_MODULES = (contest, check, bots, games, reviews, submissions, practice, play, accounts)
API_ROUTERS: list[APIRouter] = [module.router for module in (*_API_MODULES, *_ADMIN_MODULES)]
_PAGE_MODULES = (public, guides, sign_in, my, admin_pages, metrics)
PAGE_ROUTERS: list[APIRouter] = [module.router for module in _PAGE_MODULES] + [play.pages]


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
        problem = {"model": Problem, "description": "The request was refused. `detail` says why."}
        app.include_router(router, prefix=API, responses={"4XX": problem, 503: problem})
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")), "static")
    for kind in HANDLED:
        app.add_exception_handler(kind, error_response)
    app.add_middleware(Guard, site=site)
    app.add_middleware(metrics.Timing, registry=app.state.registry)
    return app
