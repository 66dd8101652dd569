"""Times as people write and read them."""

import re
from datetime import UTC, datetime, tzinfo
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

_EXAMPLE = '"2027-01-15 23:59 Europe/Warsaw"'
_OFFSET = re.compile(r"(?<=:\d\d) ?(?:UTC|GMT)? ?([+-])(\d\d?)(?::?(\d\d))?$", re.IGNORECASE)


def now() -> datetime:
    return datetime.now(UTC)


def when(moment: datetime, like: datetime | None = None) -> str:
    """A time for people to read, in the time zone of `like` if that is given."""
    return f"{moment.astimezone((like or moment).tzinfo):%Y-%m-%d %H:%M:%S %Z}"


def read_moment(value: object) -> datetime:
    """A date and time, followed by an offset or a time zone's name. Raises ValueError."""
    zone: tzinfo | None = None
    if isinstance(value, str):
        value, zone = _parse(" ".join(value.replace("−", "-").split()))
    if not isinstance(value, datetime):
        raise ValueError(f"must be a date, a time and a zone, like {_EXAMPLE}.")
    if (zone is None) == (value.tzinfo is None):
        raise ValueError(f"needs one time zone, like {_EXAMPLE}.")
    moment = value.replace(tzinfo=zone or value.tzinfo)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValueError("falls in the hour when the clocks change. Give an offset, like +01:00.")
    if not 1970 < moment.year < 9000:
        raise ValueError(f"has an unlikely year, {moment.year}.")
    return moment


def _parse(text: str) -> tuple[datetime | None, tzinfo | None]:
    text = _OFFSET.sub(lambda found: f"{found[1]}{found[2]:0>2}:{found[3] or '00'}", text)
    text = re.sub(r"(?<=\d[ T])(?=\d:)", "0", text)  # 9:00
    zone = None
    if named := re.fullmatch(r"(.*\d) ([A-Za-z][\w/+-]*)", text):
        text, zone = named[1], _zone(named[2])
    try:
        return datetime.fromisoformat(re.sub(r" (?=[+-])", "", text)) if ":" in text else None, zone
    except ValueError as error:
        if re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", text) and "isoformat" not in str(error):
            cause = "its offset is over 24 hours" if "timedelta" in str(error) else error
            raise ValueError(f"is not a real time: {cause}.") from None
        return None, zone


def _zone(name: str) -> tzinfo:
    if known := _zones().get(name.lower()):
        return ZoneInfo(known)
    if name.lower() in ("am", "pm"):
        raise ValueError(f"needs the 24-hour clock and a time zone, like {_EXAMPLE}.")
    # Only a city is offered. Abbreviations that look alike, such as CEST and EST, are hours apart.
    cities = {zone.rpartition("/")[2].lower(): zone for zone in zone_names() if "/" in zone}
    city = name.rpartition("/")[2].lower()[:100]
    near = get_close_matches(city, cities, n=1, cutoff=0.85) if len(city) > 4 else []
    advice = "Give a place, like Europe/Warsaw, or an offset, like +02:00."
    advice = f"Did you mean {cities[near[0]]}?" if near else advice
    raise ValueError(f"has an unknown time zone, {name}. {advice}")


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()} | {"z": "UTC"}


@cache
def zone_names() -> list[str]:
    """The zones to offer: UTC and the places."""
    regions = "Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific"
    return ["UTC", *sorted(name for name in _zones().values() if re.match(f"({regions})/", name))]
