"""The pages for newcomers: how to start, the rules, the limits and the API."""

from fastapi import APIRouter, Request, Response

from ryzykanci import Threat
from ryzykanci_referee.bots.kits import Language
from ryzykanci_referee.replays.viewer.prompts import EFFECTS
from ryzykanci_referee.web.lines_guide import lines_guide
from ryzykanci_referee.web.rate_limits import PRACTICE_RATE, SUBMISSION_RATE
from ryzykanci_referee.web.rendering import download, page
from ryzykanci_referee.web.site import MaybeUser, TheSite
from ryzykanci_referee.web.wheel import RELEASE, WHEEL, wheel

router = APIRouter(include_in_schema=False)


@router.get("/start")
async def start_page(request: Request, site: TheSite) -> Response:
    package = {"wheel": WHEEL, "release": RELEASE}
    return page(request, "site/start.html", languages=Language, url=site.link(request), **package)


@router.get(f"/start/{WHEEL}")
def get_wheel() -> Response:
    return download(wheel(), WHEEL, "application/zip")


@router.get("/rules")
async def rules_page(request: Request) -> Response:
    return page(request, "site/rules.html", effects=EFFECTS, threats=list(Threat))


@router.get("/lines")
def lines_page(request: Request) -> Response:
    return page(request, "site/lines.html", guide=lines_guide())


@router.get("/server")
def server_page(request: Request, site: TheSite, user: MaybeUser) -> Response:
    rates = {"submissions": SUBMISSION_RATE, "practice": PRACTICE_RATE}
    return page(
        request, "site/server.html", contest=site.contest(user), rates=rates, release=RELEASE
    )


@router.get("/api")
def api_page(request: Request, site: TheSite) -> Response:
    groups: dict[str, list[tuple[str, str, str]]] = {}
    for path, operations in request.app.openapi()["paths"].items():
        for method, operation in operations.items():
            line = (method.upper(), path, operation.get("description", operation["summary"]))
            groups.setdefault(operation["tags"][0], []).append(line)
    return page(request, "site/api.html", groups=groups, url=site.link(request))
