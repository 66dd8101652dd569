"""ladder.toml. To add a setting, add a field to `Settings` and a line to template.toml."""

import os
import re
from collections.abc import Iterator
from dataclasses import field, fields
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

import pydantic
import tomlkit
from pydantic import AfterValidator, BeforeValidator, Field

from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import read_toml
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.deck import read_deck
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.rating.systems import SYSTEMS
from ryzykanci_referee.text import folded, suggestion

FILE = "ladder.toml"
DATABASE_VARIABLE = "RYZYKANCI_DATABASE"
_EXAMPLE = "seats = 4"
_MOMENT_EXAMPLE = '"2027-01-15 23:59 Europe/Warsaw"'


def read_moment(value: object) -> datetime:
    """A date and time, followed by an offset or a time zone's name. Raises ValueError."""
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
    """A time for people to read, in the time zone of `like` if that is given."""
    return f"{moment.astimezone((like or moment).tzinfo):%Y-%m-%d %H:%M:%S %Z}"


def _between(low: int, high: int) -> Any:
    words = f"a whole number from {low:,} to {high:,}, without quotes"
    return Field(strict=True, ge=low, le=high, description=words)


def _one_of(*choices: str) -> AfterValidator:
    def check(value: str) -> str:
        if folded(value) not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}, not {value}.")
        return folded(value)

    return AfterValidator(check)


def _site_address(value: str) -> str:
    address = value.rstrip("/").lower()
    if address and not re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?", address):
        raise ValueError(f'must be like "https://bots.example.org", with no path, not {value}.')
    return address


def _in_ladder_folder(path: Path, info: pydantic.ValidationInfo) -> Path:
    if "\0" in str(path):
        raise ValueError("must not have a NUL character.")
    return Path(info.context or "", os.path.expanduser(path)).absolute()


# An error message says that a wrong value "must be" its `description`.
_TEXT, _COUNT = Field(description="text in quotes"), _between(1, 10**6)
Text = Annotated[str, _TEXT, Field(pattern=r"^[^\x00]*$"), AfterValidator(str.strip)]
Count = Annotated[int, _COUNT]
Flag = Annotated[bool, Field(strict=True, description="true or false, without quotes")]
LadderPath = Annotated[Path, AfterValidator(_in_ladder_folder)]
File = Annotated[LadderPath | None, _TEXT, BeforeValidator(lambda v: None if v == "" else v)]
Folders = Annotated[tuple[LadderPath, ...], Field(description='a list like ["/opt/ruby"]')]
Moment = Annotated[datetime | None, BeforeValidator(lambda v: None if v == "" else read_moment(v))]


@pydantic.dataclasses.dataclass(frozen=True)
class Settings:
    title: Text = "Ryzykanci"
    seats: Annotated[int, _between(MIN_SEATS, MAX_SEATS)] = 4
    move_ms: Annotated[int, _between(1, 86_400_000)] = Clock.move_ms
    reserve_ms: Annotated[int, _between(0, 86_400_000)] = Clock.reserve_ms
    rating: Annotated[Text, _one_of(*SYSTEMS)] = "trueskill"
    deadline: Moment = None
    bots_per_owner: Count = 3
    bench_after: Count = 3
    settled_games: Annotated[int, _between(0, 10**9)] = 2000
    trickle_minutes: Count = 10
    min_free_mb: Annotated[int, _between(0, 10**12)] = 200
    toolchains: Folders = ()
    deck: File = None
    database: Text = ""
    sign_up: Annotated[Text, _one_of("open", "invitation")] = "open"
    private: Flag = False
    url: Annotated[Text, AfterValidator(_site_address)] = ""
    limits: Limits = Limits()
    """Each field of Limits is a setting of its own in the file."""
    game_settings: pydantic.SkipValidation[GameSettings] = field(init=False)

    def __post_init__(self) -> None:
        cards = read_deck(self.deck) if self.deck else STANDARD_DECK
        clock = Clock(self.move_ms, self.reserve_ms)
        object.__setattr__(self, "game_settings", GameSettings(clock, cards))


_SETTINGS, _COUNTS = pydantic.TypeAdapter(Settings), pydantic.TypeAdapter(dict[str, Count])
_LIMITS = [limit.name for limit in fields(Limits)]
_KEYS = [f.name for f in fields(Settings) if f.name not in ("limits", "game_settings")] + _LIMITS


def template() -> str:
    text = Path(__file__).with_name("template.toml").read_text("utf-8")
    return text.format_map(vars(Settings()) | vars(Limits()))


def read_settings(folder: Path) -> Settings:
    path = folder / FILE
    values: dict[str, Any] = {}
    for table, spelled in _entries(read_toml(path, _EXAMPLE)):
        key = next((key for key in _KEYS if folded(key) == folded(spelled)), None)
        if key is None:
            raise BadInput(f"{path}: unknown setting {spelled}.{suggestion(spelled, _KEYS)}")
        if key in values:
            raise BadInput(f"{path}: {key} is given twice. Keep one.")
        values[key] = table[spelled]
    try:
        limits = _COUNTS.validate_python({key: values[key] for key in _LIMITS if key in values})
        return _SETTINGS.validate_python(values | {"limits": Limits(**limits)}, context=folder)
    except pydantic.ValidationError as errors:
        error = errors.errors()[0]
        key = str(error["loc"][0])
        cause = f"is wrong: {error['msg']}."
        if error["type"] == "value_error":
            cause = error["ctx"]["error"]
        elif wanted := vars(Settings)["__pydantic_fields__"].get(key, _COUNT).description:
            cause = f"must be {wanted}, not {values[key]!r}."
        raise BadInput(f"{path}: {key} {cause}") from None


def configured_url(folder: Path) -> str:
    """The database's URL. It ignores the other settings, which a newer release may have written."""
    entries = _entries(read_toml(folder / FILE, _EXAMPLE) if (folder / FILE).is_file() else {})
    written = next((str(table[key]) for table, key in entries if folded(key) == "database"), "")
    return (os.environ.get(DATABASE_VARIABLE) or written).strip()


def rewritten(folder: Path, **values: str) -> str:
    """The file's text with these settings changed. An empty value removes the setting."""
    document = read_toml(folder / FILE, _EXAMPLE, tomlkit.parse)
    for key, value in values.items():
        found = (entry for entry in _entries(document) if folded(entry[1]) == folded(key))
        table, spelled = next(found, (document, key))
        if value:
            table[spelled] = value
        elif spelled in table:
            del table[spelled]
    return tomlkit.dumps(document)


def _entries(document: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each key with its table. Headings are ignored, so a setting may be under any of them."""
    for key, value in document.items():
        yield from (
            [(value, name) for name in value] if isinstance(value, dict) else [(document, key)]
        )
