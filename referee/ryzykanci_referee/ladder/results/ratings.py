"""From stored games to ratings and totals, both as games come in and all over again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, zip_longest
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, insert, select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import (
    Finals,
    Kind,
    Rated,
    RatingPoint,
    StoredGame,
    StoredMatch,
    StoredSeat,
    Version,
)
from ryzykanci_referee.ladder.ladder import fact, set_fact
from ryzykanci_referee.rating.standings import Standing, Standings
from ryzykanci_referee.rating.systems import SYSTEMS


class Outcome(NamedTuple):
    """One seat's, in one game."""

    version_id: int
    place: int
    won: bool
    score: int
    fault: int | None


Games = Sequence[Sequence[Outcome]]


def standing_of(row: Rated, name: str = "") -> Standing:
    return Standing(name, row.rating, row.games, row.wins, row.forfeits, row.points)


def new_standings(session: Session, system: str | None = None) -> Standings[int]:
    """By version id. The default is the ladder's rating system."""
    return Standings(defaultdict(lambda: Standing("")), SYSTEMS[system or fact(session, "rating")])


def rate_games(standings: Standings[int], games: Games) -> None:
    for game in games:
        standings.rate([seat.version_id for seat in game], [seat.place for seat in game])
        for seat in game:
            standings.count(seat.version_id, seat.won, seat.score, seat.fault is not None)


def rating_points(standings: Standings[int], match_id: int, games: Games) -> list[dict[str, float]]:
    """The RatingPoints after a match."""
    after = {seat.version_id: standings.by_key[seat.version_id] for seat in games[0]}
    return [
        {"version_id": version_id, "match_id": match_id, "games": s.games, **s.rating._asdict()}
        for version_id, s in sorted(after.items())
    ]


def add_games(
    session: Session, rows: dict[int, Rated], games: Games, system: str | None = None
) -> Standings[int]:
    """Update stored standings, by version id."""
    standings = new_standings(session, system)
    standings.by_key |= {version_id: standing_of(row) for version_id, row in rows.items()}
    rate_games(standings, games)
    _save(standings, rows)
    return standings


def _save(standings: Standings[int], rows: dict[int, Rated]) -> None:
    for version_id, row in rows.items():
        s = standings.by_key[version_id]
        row.mu, row.sigma = s.rating
        row.games, row.wins, row.forfeits, row.points = s.games, s.wins, s.forfeits, s.points


def rate_match(session: Session, match_id: int, games: Games) -> None:
    ids = [seat.version_id for seat in games[0]]
    standings = add_games(session, {i: session.get_one(Version, i) for i in ids}, games)
    session.execute(insert(RatingPoint), rating_points(standings, match_id, games))


def stored_matches(
    session: Session, *conditions: ColumnElement[bool]
) -> Iterator[tuple[int, Games]]:
    """Each match's id and outcomes, in the order in which they were stored."""
    outcome = [getattr(StoredSeat, name) for name in Outcome._fields]
    query = (
        select(StoredMatch.id, StoredGame.id, *outcome)
        .join(StoredGame, StoredGame.match_id == StoredMatch.id)
        .join(StoredSeat, StoredSeat.game_id == StoredGame.id)
        .where(*conditions)
        .order_by(StoredMatch.id, StoredGame.id, StoredSeat.seat)
    )
    for match_id, rows in groupby(
        session.execute(query.execution_options(yield_per=2000)), itemgetter(0)
    ):
        games = groupby(rows, itemgetter(1))
        yield match_id, [[Outcome(*row[2:]) for row in seats] for _, seats in games]


def round_games(session: Session, finals: Finals, round: int) -> Games:
    """A round of the finals in the order in which it is rated: the tables take turns."""
    matches = stored_matches(
        session, StoredMatch.finals_id == finals.id, StoredMatch.round == round
    )
    return list(filter(None, chain.from_iterable(zip_longest(*(games for _, games in matches)))))


def tables_played(session: Session, finals: Finals, round: int) -> set[int | None]:
    query = select(StoredMatch.table_number).filter_by(finals_id=finals.id, round=round)
    return set(session.scalars(query))


def rate_whole_rounds(session: Session, finals: Finals) -> None:
    """Rate each round of the finals that has become complete."""
    entries: dict[int, Rated] = {entry.version_id: entry for entry in finals.entries}
    while len(tables_played(session, finals, finals.rounds + 1)) == len(finals.tables["rounds"][0]):
        finals.rounds, finals.finished_at = finals.rounds + 1, None
        add_games(session, entries, round_games(session, finals, finals.rounds), finals.rating)


def finals_standings(session: Session, finals: Finals) -> Standings[int]:
    standings = new_standings(session, finals.rating)
    for round in range(1, finals.rounds + 1):
        rate_games(standings, round_games(session, finals, round))
    return standings


def rate_again(session: Session, system: str) -> None:
    """Every rating, from the first game on, in another system. Published finals keep theirs."""
    set_fact(session, "rating", system)
    session.execute(delete(RatingPoint))
    standings = new_standings(session)
    for match_id, games in stored_matches(session, StoredMatch.kind == Kind.LADDER):
        rate_games(standings, games)
        session.execute(insert(RatingPoint), rating_points(standings, match_id, games))
    _save(standings, {version.id: version for version in session.scalars(select(Version))})
    for finals in session.scalars(select(Finals)):
        _save(
            finals_standings(session, finals), {entry.version_id: entry for entry in finals.entries}
        )
