"""The standings of the ladder and of the finals."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Entry, Finals, StoredGame, Version
from ryzykanci_referee.ladder.people.lineup import plays
from ryzykanci_referee.ladder.results.ratings import standing_of
from ryzykanci_referee.rating.intervals import place_intervals
from ryzykanci_referee.rating.standings import Standing


@dataclass(frozen=True)
class Row:
    rank: int
    version: Version
    standing: Standing
    """Its name is owner/bot."""
    benched: str | None
    """Why, if it is benched. In the finals, this comes from the run's `marks`."""
    places: tuple[int, int] | None = None
    """In the finals, the best and the worst likely place."""

    def as_json(self) -> dict[str, object]:
        version, bot = self.version, self.version.bot
        return (
            self.standing.as_json(self.rank)
            | {"name": bot.name, "owner": bot.owner and bot.owner.name, "version": version.number}
            | {"language": version.language, "benched": self.benched, "flagged": version.flagged}
            | ({"best_place": self.places[0], "worst_place": self.places[1]} if self.places else {})
        )


def games_stored(session: Session) -> int:
    """Games are numbered from 1 and never deleted, so this needs no count."""
    return session.scalar(select(func.max(StoredGame.id))) or 0


def active_versions(session: Session) -> Sequence[Version]:
    """Those of disqualified bots are left out."""
    return [version for version in chosen_versions(session) if not version.bot.disqualified]


def playing_versions(session: Session) -> list[Version]:
    return [version for version in chosen_versions(session) if plays(version)]


def chosen_versions(session: Session) -> Sequence[Version]:
    return session.scalars(select(Version).where(Version.active).order_by(Version.id)).all()


def ladder_rows(session: Session) -> list[Row]:
    """Benched bots come last."""
    versions = sorted(active_versions(session), key=lambda v: (bool(v.benched), -v.rating.cautious))
    return [Row(n, v, standing_of(v, v.bot.label), v.benched) for n, v in enumerate(versions, 1)]


def ranked_entries(finals: Finals) -> list[Entry]:
    """A bot that was disqualified has no rank, but its games still count for the others."""
    entries = (entry for entry in finals.entries if not entry.version.bot.disqualified)
    return sorted(entries, key=lambda entry: -entry.rating.cautious)


def finals_rows(finals: Finals) -> list[Row]:
    entries = ranked_entries(finals)
    intervals = place_intervals([entry.rating for entry in entries])
    return [
        Row(
            rank,
            entry.version,
            standing_of(entry, entry.version.bot.label),
            finals.marks.get(str(entry.version_id)),
            places,
        )
        for rank, (entry, places) in enumerate(zip(entries, intervals, strict=True), 1)
    ]
