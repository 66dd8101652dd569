"""ladder.toml. To add a setting, add a field to `Settings` and a line to template.toml."""

import math
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import field, fields
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import pydantic
import tomlkit
from pydantic import AfterValidator, BeforeValidator, Field

from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci_referee.bots.build.dependencies.fetch.download import DOWNLOAD_MB
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.process.temp_dirs import scratch_folder
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import TOML_LIMIT, parse_toml, read_text, read_toml
from ryzykanci_referee.ladder.moments import read_moment
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.deck import read_deck
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.rating.systems import SYSTEMS
from ryzykanci_referee.text import folded, suggestion

FILE = "ladder.toml"
LAST_GOOD = "ladder.last-good.toml"
DATABASE_VARIABLE = "RYZYKANCI_DATABASE"
_EXAMPLE = "seats = 4"
_MUST_STAY = {"private": "false", "sign_up": '"open"', "deadline": '""', "database": '""'}
"""Losing one of these lines would open the site. Each has the value that turns it off."""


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


def _issuer(value: str) -> str:
    """Plain HTTP would expose the client secret, so it is only for a provider on this machine."""
    address = value.removesuffix("/.well-known/openid-configuration")
    start = r"(https://[\w.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?"
    if address and not re.fullmatch(start + r"(/[\w./~%:@-]*)?", address, re.ASCII):
        raise ValueError(f'must be like "https://login.example.edu", not {value}.')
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
    about: Text = ""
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
    download_mb: Count = DOWNLOAD_MB
    toolchains: Folders = ()
    deck: File = None
    database: Text = ""
    sign_up: Annotated[Text, _one_of("open", "invitation")] = "open"
    private: Flag = False
    url: Annotated[Text, AfterValidator(_site_address)] = ""
    oidc_issuer: Annotated[Text, AfterValidator(_issuer)] = ""
    oidc_client_id: Text = ""
    oidc_client_secret: Text = field(default="", repr=False)
    limits: Limits = Limits()
    """Each field of Limits is a setting of its own in the file."""
    game_settings: pydantic.SkipValidation[GameSettings] = field(init=False)

    def __post_init__(self) -> None:
        cards = read_deck(self.deck) if self.deck else STANDARD_DECK
        clock = Clock(self.move_ms, self.reserve_ms)
        object.__setattr__(self, "game_settings", GameSettings(clock, cards))

    @property
    def school_sign_in(self) -> bool:
        return bool(self.oidc_issuer and self.oidc_client_id)


_SETTINGS, _COUNTS = pydantic.TypeAdapter(Settings), pydantic.TypeAdapter(dict[str, Count])
_LIMITS = [limit.name for limit in fields(Limits)]
KEYS = [f.name for f in fields(Settings) if f.name not in ("limits", "game_settings")] + _LIMITS


def template() -> str:
    text = Path(__file__).with_name("template.toml").read_text("utf-8")
    return text.format_map(vars(Settings()) | vars(Limits()))


def read_settings(folder: Path) -> Settings:
    return parse(read_text(folder / FILE, TOML_LIMIT), folder)


def _written(text: str, path: Path) -> dict[str, Any]:
    """The settings that the text gives, by their usual names. The values are not checked."""
    values: dict[str, Any] = {}
    for table, spelled in _entries(parse_toml(text, path, _EXAMPLE)):
        key = next((key for key in KEYS if folded(key) == folded(spelled)), None)
        if key is None:
            raise BadInput(f"{path}: unknown setting {spelled}.{suggestion(spelled, KEYS)}")
        if key in values:
            raise BadInput(f"{path}: {key} is given twice. Keep one.")
        values[key] = table[spelled]
    return values


class WrongSettings(BadInput):
    def __init__(self, path: Path, causes: dict[str, str]) -> None:
        self.causes = causes
        """By setting. Each continues a sentence that begins with the setting's name."""
        super().__init__("{}: {} {}".format(path, *next(iter(causes.items()))))


def parse(text: str, folder: Path) -> Settings:
    values = _written(text, folder / FILE)
    limits = {key: values[key] for key in _LIMITS if key in values}
    causes: dict[str, str] = {}
    try:
        values["limits"] = Limits(**_COUNTS.validate_python(limits))
    except pydantic.ValidationError as errors:
        causes = _causes(errors, values)
    try:
        settings = _SETTINGS.validate_python(values, context=folder)
    except pydantic.ValidationError as errors:
        causes |= _causes(errors, values)
    if causes:
        raise WrongSettings(folder / FILE, causes)
    return settings


def _causes(errors: pydantic.ValidationError, values: dict[str, Any]) -> dict[str, str]:
    causes: dict[str, str] = {}
    for error in errors.errors():
        key = str(error["loc"][0])
        cause = f"is wrong: {error['msg']}."
        if error["type"] == "value_error":
            cause = str(error["ctx"]["error"])
        elif wanted := vars(Settings)["__pydantic_fields__"].get(key, _COUNT).description:
            cause = f"must be {wanted}, not {values[key]!r}."
        causes.setdefault(key, cause)
    return causes


class SettingsFile:
    """The settings in use. A file that is broken, emptied or cut short never replaces them.

    A copy of the last good file lets the next start see what was lost too. Raises BadInput.
    """

    def __init__(self, folder: Path) -> None:
        self.error = ""
        """Why the file is not in use, if it is not."""
        self._folder, self._lock = folder, threading.Lock()
        self.text = ""
        """The text that the settings in use came from."""
        self._seen: tuple[str, float] = "", -math.inf
        """The text that was last tried, and when."""
        self._load(self._read())

    def reload(self, report: Callable[[str], None]) -> None:
        """Quick enough for every request. `report` gets each new error once."""
        with self._lock:
            before = self.error
            try:
                text = self._read()
                # The same text is tried again after a second, since the deck may have changed.
                if text != self._seen[0] or time.monotonic() > self._seen[1] + 1:
                    self._seen = text, time.monotonic()
                    self._load(text)
                    self.error = ""
            except BadInput as error:
                self.error = f"{error} The previous settings stay in use."
            news = self.error if self.error != before else ""
        if news:
            report(news)

    def _read(self) -> str:
        try:
            return read_text(self._folder / FILE, TOML_LIMIT)
        except BadInput:
            if (self._folder / FILE).exists() or not (self._folder / LAST_GOOD).exists():
                raise
            raise self._loss("it is missing.") from None

    def _load(self, text: str) -> None:
        settings, copy = parse(text, self._folder), self._read_copy()
        if text != (last_good := self.text or copy):
            self._refuse_losses(text, last_good)
        self.settings, self.text = settings, text
        if text != copy:
            with suppress(OSError), scratch_folder(self._folder) as scratch:
                (unfinished := scratch / LAST_GOOD).touch(0o600)  # It may hold a password.
                unfinished.write_text(text, "utf-8")
                unfinished.replace(self._folder / LAST_GOOD)

    def _read_copy(self) -> str:
        try:
            return read_text(self._folder / LAST_GOOD, 3 * TOML_LIMIT)  # UTF-8 may be longer.
        except BadInput:
            return ""

    def _refuse_losses(self, text: str, last_good: str) -> None:
        now, before = _written(text, self._folder / FILE), _written(last_good, Path(LAST_GOOD))
        if before and not now:
            raise self._loss("it has no settings in it.")
        for key, off in _MUST_STAY.items():
            was_on = before.get(key) and folded(str(before[key])) != folded(off)
            if was_on and key not in now:
                raise self._loss(f"{key} is no longer set. To turn it off, write {key} = {off}.")

    def _loss(self, cause: str) -> BadInput:
        return BadInput(f"{self._folder / FILE}: {cause} Its last good version is {LAST_GOOD}.")


def configured_url(folder: Path) -> str:
    """The database's URL. It ignores the other settings, which a newer release may have written."""
    entries = _entries(read_toml(folder / FILE, _EXAMPLE) if (folder / FILE).is_file() else {})
    written = next((str(table[key]) for table, key in entries if folded(key) == "database"), "")
    return (os.environ.get(DATABASE_VARIABLE) or written).strip()


def rewritten(folder: Path, **values: str) -> str:
    """The file's text with these settings changed. An empty value removes the setting."""
    text = read_text(folder / FILE, TOML_LIMIT)
    return with_values(text, {key: value or None for key, value in values.items()})


def with_values(text: str, values: Mapping[str, object]) -> str:
    """The text with these settings changed, and its comments kept. None removes a setting."""
    document = parse_toml(text, Path(FILE), _EXAMPLE, tomlkit.parse)
    for key, value in values.items():
        found = (entry for entry in _entries(document) if folded(entry[1]) == folded(key))
        table, spelled = next(found, (document, key))
        if isinstance(value, str) and "\n" in value:
            table[spelled] = tomlkit.string(value, multiline=True)
        elif value is not None:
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
