"""ladder.toml"""

import json
import os
import re
from dataclasses import dataclass, fields
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any, TypeGuard
from zoneinfo import ZoneInfo, available_timezones

from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import TOML_LIMIT, read_text, read_toml
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.deck import read_deck
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.rating.systems import SYSTEMS
from ryzykanci_referee.text import folded, suggestion

FILE = "ladder.toml"
DATABASE_VARIABLE = "RYZYKANCI_DATABASE"
_MOMENT_EXAMPLE = '"2027-01-15 23:59 Europe/Warsaw"'


@dataclass(frozen=True)
class Settings:
    title: str = "Ryzykanci"
    seats: int = 4
    move_ms: int = Clock.move_ms
    reserve_ms: int = Clock.reserve_ms
    rating: str = "trueskill"
    deadline: datetime | None = None
    bots_per_owner: int = 3
    bench_after: int = 3
    settled_games: int = 2000
    trickle_minutes: int = 10
    min_free_mb: int = 200
    toolchains: tuple[Path, ...] = ()
    deck: Path | None = None
    database: str = ""
    sign_up: str = "open"
    private: bool = False
    url: str = ""
    game_settings: GameSettings = GameSettings()  # noqa: RUF009
    limits: Limits = Limits()  # noqa: RUF009


_RANGES = {
    "seats": (MIN_SEATS, MAX_SEATS),
    "move_ms": (1, 86_400_000),
    "reserve_ms": (0, 86_400_000),
    "settled_games": (0, 10**9),
    "min_free_mb": (0, 10**12),
}
_CHOICES = {"rating": tuple(SYSTEMS), "sign_up": ("open", "invitation")}
_LIMITS = [field.name for field in fields(Limits)]
_KEYS = [field.name for field in fields(Settings) if field.name not in ("game_settings", "limits")]
_KEYS += _LIMITS


def template() -> str:
    text = Path(__file__).with_name("template.toml").read_text("utf-8")
    return text.format_map(vars(Settings()) | vars(Limits()))


def read_settings(folder: Path) -> Settings:
    path = folder / FILE
    values: dict[str, Any] = {}
    for spelled, value in _flat(read_toml(path, "seats = 4")):
        key = next((key for key in _KEYS if folded(key) == folded(spelled)), None)
        if key is None:
            raise BadInput(f"{path}: unknown setting {spelled}.{suggestion(spelled, _KEYS)}")
        if key in values:
            raise BadInput(f"{path}: {key} is given twice. Keep one.")
        try:
            values[key] = _checked(key, value, folder)
        except ValueError as error:
            raise BadInput(f"{path}: {key} {error}") from None
    limits = Limits(**{key: values.pop(key) for key in _LIMITS if key in values})
    clock = Clock(values.get("move_ms", Clock.move_ms), values.get("reserve_ms", Clock.reserve_ms))
    game_settings = GameSettings(
        clock, read_deck(values["deck"]) if values.get("deck") else STANDARD_DECK
    )
    return Settings(**values, game_settings=game_settings, limits=limits)


def configured_url(folder: Path) -> str:
    """The database's. The other settings may be a newer release's, and are not looked at."""
    pairs = _flat(read_toml(folder / FILE, "seats = 4")) if (folder / FILE).is_file() else []
    written = next((str(value) for key, value in pairs if folded(key) == "database"), "")
    return (os.environ.get(DATABASE_VARIABLE) or written).strip()


def rewritten(folder: Path, **values: str) -> str:
    """The file's text, with these settings in place of its own. An empty one is only taken out."""
    text = read_text(folder / FILE, TOML_LIMIT)
    for key, value in values.items():
        text = re.sub(rf"""(?mi)^[ \t]*+["']?{key}["']?[ \t]*=.*\n?""", "", text)
        text = f"{key} = {json.dumps(value, ensure_ascii=False)}\n{text}" if value else text
    return text


def _flat(table: dict[str, Any]) -> list[tuple[str, Any]]:
    """Headings only group the settings, so one that was added at the end of the file counts."""
    pairs: list[tuple[str, Any]] = []
    for key, value in table.items():
        pairs += list(value.items()) if isinstance(value, dict) else [(key, value)]
    return pairs


def _checked(key: str, value: object, folder: Path) -> object:
    if key == "deadline":
        return read_moment(value) if value != "" else None
    if key == "toolchains":
        if not isinstance(value, list) or not all(map(_is_text, value)):
            raise ValueError('must be a list of folders, like ["/opt/ruby"].')
        return tuple((folder / os.path.expanduser(item)).absolute() for item in value)
    if key == "private":
        if not isinstance(value, bool):
            raise ValueError(f"must be true or false, without quotes, not {value!r}.")
        return value
    if key in ("title", "deck", "database", "url", *_CHOICES):
        if not _is_text(value):
            raise ValueError("must be text in quotes.")
        if key == "deck":
            return (folder / value).absolute() if value else None
        if key == "url":
            return _site_address(value)
        if key in _CHOICES and folded(value) not in _CHOICES[key]:
            raise ValueError(f"must be one of {', '.join(_CHOICES[key])}, not {value}.")
        return folded(value) if key in _CHOICES else value.strip()
    low, high = _RANGES.get(key, (1, 10**6))
    if type(value) is not int or not low <= value <= high:
        raise ValueError(
            f"must be a whole number from {low:,} to {high:,}, without quotes, not {value!r}."
        )
    return value


def _is_text(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and "\0" not in value


def _site_address(value: str) -> str:
    address = value.strip().rstrip("/").lower()
    if address and not re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?", address):
        raise ValueError(f'must be like "https://bots.example.org", with no path, not {value}.')
    return address


def read_moment(value: object) -> datetime:
    """A date and time with its zone: an offset, or a name after it. Raises ValueError."""
    zone: tzinfo | None = None
    if isinstance(value, str):
        text = " ".join(value.split())
        if named := re.fullmatch(r"(.*\d) ([A-Za-z][\w/+-]*)", text):
            zones = {name.lower(): name for name in available_timezones()} | {"z": "UTC"}
            if named[2].lower() not in zones:
                raise ValueError(f"has no known time zone.{suggestion(named[2], zones.values())}")
            text, zone = named[1], ZoneInfo(zones[named[2].lower()])
        try:
            value = datetime.fromisoformat(re.sub(r" (?=[+-])", "", text)) if ":" in text else None
        except ValueError:
            value = None
    if not isinstance(value, datetime):
        raise ValueError(f"must be a date, a time and a zone, like {_MOMENT_EXAMPLE}.")
    if (zone is None) == (value.tzinfo is None):
        raise ValueError(f"needs one time zone, like {_MOMENT_EXAMPLE}.")
    moment = value.replace(tzinfo=zone or value.tzinfo)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValueError("falls in the hour when the clocks change. Give an offset, like +01:00.")
    if not 1970 < moment.year < 9000:
        raise ValueError(f"has an unlikely year, {moment.year}.")
    return moment


def now() -> datetime:
    return datetime.now(UTC)


def when(moment: datetime, like: datetime | None = None) -> str:
    """For people, in the zone of `like` or else its own."""
    return f"{moment.astimezone((like or moment).tzinfo):%Y-%m-%d %H:%M:%S %Z}"
