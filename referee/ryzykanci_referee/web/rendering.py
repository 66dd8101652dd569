"""Responses that are not JSON: pages from Jinja templates, all escaped, and downloads."""

from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from ryzykanci_referee.text import counted, printable


def _moment(at: datetime) -> Markup:
    """site.js converts it to the reader's time zone."""
    tag = Markup('<time datetime="{}">{}</time>')
    return tag.format(at.isoformat(timespec="seconds"), f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC")


# Raw HTML is shown as text, and links to javascript: are not made. Pictures would load from other
# hosts, and a table's alignment would be an inline style: the site allows neither.
_MARKDOWN = MarkdownIt("js-default").disable("image")


@lru_cache(maxsize=4)
def _markdown(text: str) -> Markup:
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _ordinal(place: int) -> str:
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10)
    return f"{place}{ending or 'th'}"


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "counted": counted,
    "printable": printable,
    "moment": _moment,
    "markdown": _markdown,
    "ordinal": _ordinal,
    "number": "{:,}".format,
    "tenths": "{:.1f}".format,
    "percent": "{:.0%}".format,
}


def fragment(template: str, /, **values: Any) -> Markup:
    """Part of a page. It does not depend on who reads it, so it can be cached."""
    return Markup(_TEMPLATES.get_template(template).render(values))


def page(request: Request, template: str, code: int = 200, /, **values: Any) -> HTMLResponse:
    """The template extends site/base.html, and is also given `user`, `settings` and `path`."""
    settings = request.app.state.site.ladder.settings
    known = {"user": request.state.user, "settings": settings, "path": request.scope["path"]}
    return HTMLResponse(_TEMPLATES.get_template(template).render(known | values), code)


def attachment(name: str) -> dict[str, str]:
    """A download's headers. `name` is not escaped, so it must never come from a user."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def download(content: bytes, name: str, media_type: str) -> Response:
    return Response(content, headers=attachment(name), media_type=media_type)
