"""The replay viewer as one HTML file that needs no server."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from ryzykanci.rules.replay import Replay
from ryzykanci_referee.replays.viewer.story import story
from ryzykanci_referee.review.model import GameReview
from ryzykanci_referee.review.page import for_viewer

_HERE = Path(__file__).parent
_STYLES = ("page.css", "cards.css", "viewer.css")
# Joined into one script, so their top-level names must differ. Each comes after its imports.
_MODULES = tuple(
    "dom.js names.js art.js cards.js board.js journal.js ending.js review.js viewer.js".split()
)
_MODULE_SYNTAX = re.compile(r"^import .*;\n|^export ", re.MULTILINE)


def standalone_viewer(
    replay: Replay, seat: int | None = None, review: GameReview | None = None
) -> str:
    """With a `seat`, the file holds only what that seat saw."""
    return standalone_page("viewer/page.html", story=reviewed_story(replay, seat, review))


def reviewed_story(replay: Replay, seat: int | None, review: GameReview | None) -> dict[str, Any]:
    return story(replay, seat=seat) | {"review": review and for_viewer(review, replay, seat)}


def standalone_page(template: str, **values: object) -> str:
    """A template with the viewer's style and script inside it."""
    style, script = _joined(_STYLES), _MODULE_SYNTAX.sub("", _joined(_MODULES))
    templates = Environment(loader=FileSystemLoader(_HERE / "templates"), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template(template).render(
        values,
        style=style,
        script=script,
        policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; "
        f"script-src {_hash(script)}",
    )


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((_HERE / "static/viewer" / name).read_text("utf-8") for name in names)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
