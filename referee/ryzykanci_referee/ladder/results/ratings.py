"""From stored games to ratings and totals, both as games come in and all over again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
from ryzykanci_referee.rating.standings import Standing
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


class Ledger:
    """Standings by version id, in the ladder's rating system."""

    def __init__(self, session: Session, rows: dict[int, Rated] | None = None) -> None:
        self._rate = SYSTEMS[fact(session, "rating")]
        self.standings: dict[int, Standing] = defaultdict(lambda: Standing(""))
        self.standings |= {version_id: standing_of(row) for version_id, row in (rows or {}).items()}

    def add(self, games: Iterable[Sequence[Outcome]]) -> None:
        for game in games:
            standings = [self.standings[seat.version_id] for seat in game]
            after = self._rate([s.rating for s in standings], [seat.place for seat in game])
            for standing, seat, rating in zip(standings, game, after, strict=True):
                standing.rating = rating
                standing.games += 1
                standing.wins += seat.won
                standing.forfeits += seat.fault is not None
                standing.points += seat.score

    def write(self, rows: dict[int, Rated]) -> None:
        for version_id, row in rows.items():
            s = self.standings[version_id]
            row.mu, row.sigma = s.rating
            row.games, row.wins, row.forfeits, row.points = s.games, s.wins, s.forfeits, s.points

    def history(self, match_id: int, games: Games) -> list[dict[str, float]]:
        """The RatingPoints after a match."""
        ids = sorted({seat.version_id for seat in games[0]})
        return [
            {"version_id": i, "match_id": match_id, "games": s.games, **s.rating._asdict()}
            for i in ids
            for s in [self.standings[i]]
        ]


def rate_match(session: Session, match_id: int, games: Games) -> None:
    versions: dict[int, Rated] = {
        s.version_id: session.get_one(Version, s.version_id) for s in games[0]
    }
    ledger = Ledger(session, versions)
    ledger.add(games)
    ledger.write(versions)
    session.execute(insert(RatingPoint), ledger.history(match_id, games))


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


def finals_ledger(session: Session, finals: Finals) -> Ledger:
    ledger = Ledger(session)
    for round in range(1, finals.rounds + 1):
        ledger.add(round_games(session, finals, round))
    return ledger


def rate_again(session: Session, system: str) -> None:
    """Every rating, from the first game on, in another system."""
    set_fact(session, "rating", system)
    session.execute(delete(RatingPoint))
    ledger = Ledger(session)
    for match_id, games in stored_matches(session, StoredMatch.kind == Kind.LADDER):
        ledger.add(games)
        session.execute(insert(RatingPoint), ledger.history(match_id, games))
    ledger.write({version.id: version for version in session.scalars(select(Version))})
    for finals in session.scalars(select(Finals)):
        finals_ledger(session, finals).write({entry.version_id: entry for entry in finals.entries})
