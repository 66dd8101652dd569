"""Unrated games against chosen bots. They work after the deadline too."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import Kind, Version
from ryzykanci_referee.ladder.people.owners import name_key
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.results.standings import active_versions
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.text import suggestion


def find_playing(session: Session, name: str) -> Version:
    """An active version, by owner/name or by a name that only one bot has."""
    versions, key = active_versions(session), name_key(name)
    found = [v for v in versions if name_key(v.bot.label) == key]
    found = found or [v for v in versions if name_key(v.bot.name) == key]
    if len(found) == 1:
        return found[0]
    if found:
        raise BadInput(f"Say which {name}: {', '.join(v.bot.label for v in found)}.")
    raise BadInput(
        f"No bot called {name} is on the ladder.{suggestion(name, (v.bot.label for v in versions))}"
    )


def plan_practice(
    session: Session, settings: Settings, own: Version, opponents: Sequence[Version], deals: int
) -> PlannedMatch:
    """With no opponents, against the yardsticks."""
    yardsticks = [version for version in active_versions(session) if version.bot.owner_id is None]
    opponents = opponents or yardsticks[: settings.seats - 1]
    if not 0 < len(opponents) < MAX_SEATS:
        raise BadInput(f"Choose 1 to {MAX_SEATS - 1} opponents, not {len(opponents)}.")
    return PlannedMatch(tuple(map(Entrant.of, (own, *opponents))), deals, settings, Kind.PRACTICE)
