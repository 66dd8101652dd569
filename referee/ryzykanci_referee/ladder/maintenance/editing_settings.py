"""Changing ladder.toml from the site. The file stays the one record, and keeps its comments."""

import os
import shutil
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from ryzykanci_referee.bots.process.temp_dirs import scratch_folder
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.files import TOML_LIMIT
from ryzykanci_referee.ladder import settings
from ryzykanci_referee.ladder.errors import WrongFields, refuse_overwriting
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.people import accounts, actions
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.play.site_planner import finals_request
from ryzykanci_referee.ladder.settings import Settings, WrongSettings
from ryzykanci_referee.text import printable, suggestion

Value = bool | int | str
DAMAGED = "ladder.damaged.toml"
ABOUT_LIMIT, _TEXT_LIMIT = 15_000, 300
SECRET = "oidc_client_secret"
_UNSAID = ("about", SECRET)
"""The record of actions does not hold their values."""
SHELL_ONLY = ("toolchains", "deck", "database", "url")
EDITABLE = [key for key in settings.KEYS if key not in SHELL_ONLY]
_SAME_IN_FINALS = ("move_ms", "reserve_ms", "memory_mb", "processes", "disk_mb", "cores")


def shown_values(current: Settings) -> dict[str, Value]:
    """The client secret is never shown again."""
    values = vars(current) | vars(current.limits) | {"deadline": _moment_text(current.deadline)}
    return {key: values[key] for key in EDITABLE if key != SECRET}


def _moment_text(moment: datetime | None) -> str:
    if moment is None:
        return ""
    text = moment.isoformat(" ", "seconds")
    zone = moment.tzinfo.key if isinstance(moment.tzinfo, ZoneInfo) else text[19:]
    return f"{text[:19].removesuffix(':00')} {zone}"


def edit_settings(
    ladder: Ladder, by: User, values: Mapping[str, Value | None], seen: Mapping[str, Value | None]
) -> None:
    """All or nothing. A damaged file is kept as DAMAGED, and the last good one is edited."""
    file, path = ladder.settings_file, ladder.folder / settings.FILE
    values = {
        key: value.replace("\r\n", "\n").strip() if isinstance(value, str) else value
        for key, value in values.items()
    }
    with ladder.writing() as session:  # It also lets only one admin save at a time.
        file.reload(lambda _: None)
        before = shown_values(file.settings)
        refuse_overwriting(values, seen, before)
        changes = {
            key: value for key, value in values.items() if repr(value) != repr(before.get(key))
        }
        text, after = _checked(file.text, changes, ladder.folder)
        if finals_request(session) and (fixed := changes.keys() & _SAME_IN_FINALS):
            why = "cannot change while the finals are being played."
            raise WrongFields({key: f"{key} {why}" for key in fixed})
        own = by.account(session)
        admins = [own, *accounts.other_admins(session, own)]
        school = [key for key in changes if key.startswith("oidc_")]
        if school and not any(admin.password for admin in admins):
            why = "No admin has a password, so a mistake here would lock you all out."
            raise WrongFields(dict.fromkeys(school, why))
        saved = shown_values(after)
        for key in changes:
            old, new = before.get(key), saved.get(key)
            detail = " → ".join("none" if value == "" else str(value) for value in (old, new))
            actions.record(session, by, f"Changed the setting {key}", detail * (key not in _UNSAID))
        if file.error:
            actions.record(session, by, f"Replaced a damaged {settings.FILE}")
        session.flush()
        if changes or file.error:
            _save(path, text, keep_old=bool(file.error))
        file.reload(lambda _: None)


def _checked(text: str, changes: Mapping[str, Value | None], folder: Path) -> tuple[str, Settings]:
    wrong = {key: f"{key} {why}" for key, value in changes.items() if (why := _refusal(key, value))}
    text = settings.with_values(text, {k: v for k, v in changes.items() if k not in wrong})
    try:
        after = settings.parse(text, folder)
    except WrongSettings as error:
        for key, cause in error.causes.items():
            quoted = isinstance(changes.get(key), str)
            wrong[key] = f"{key} {cause if quoted else cause.replace(', without quotes', '')}"
    except BadInput as error:
        wrong |= dict.fromkeys(changes, f"{settings.FILE} cannot hold this. {error}")
    if len(text.encode()) > TOML_LIMIT:
        wrong["about"] = f"{settings.FILE} would be over {TOML_LIMIT:,} bytes. Shorten the text."
    if wrong:
        raise WrongFields(wrong)
    return text, after


def _refusal(key: str, value: Value | None) -> str:
    limit = ABOUT_LIMIT if key == "about" else _TEXT_LIMIT
    if key in SHELL_ONLY:
        return f"can be changed only on the server, in {settings.FILE}."
    if key not in EDITABLE:
        return f"is not a setting.{suggestion(key, EDITABLE)}"
    if value is None or (key == "title" and value == ""):
        return "cannot be empty."
    if isinstance(value, str) and len(value) > limit:
        return f"has {len(value):,} characters. The limit is {limit:,}."
    if isinstance(value, str) and printable(value) != value:
        return "contains a control character."
    if isinstance(value, int) and value.bit_length() > 63:
        return "is too large."
    return ""


def _save(path: Path, text: str, keep_old: bool) -> None:
    target = path.resolve()
    try:
        with scratch_folder(target.parent) as scratch:
            (unfinished := scratch / settings.FILE).touch(0o600)  # It may hold secrets.
            with unfinished.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if keep_old and target.is_file():
                shutil.copy(target, path.with_name(DAMAGED))
            unfinished.replace(target)
    except OSError as error:
        raise Failed(f"{settings.FILE} could not be written: {error.strerror}.") from None
