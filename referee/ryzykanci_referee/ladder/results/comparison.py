"""Whether one version does better on the ladder than another.

Two versions meet different opponents, so their totals cannot be compared. Here each deal of the
new version is paired with a deal of the old one that had some of the same opponents, and only
those opponents count. A deal is used once, with all its games, so the pairs are independent. The
test is that of `compare`, which may be looked at as often as one likes.

A version that is much stronger is soon matched with other opponents, so it finds few pairs. Then
its rating shows the difference.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Conditions, Kind, RatingPoint, StoredMatch, Version
from ryzykanci_referee.ladder.people.lineup import plays
from ryzykanci_referee.ladder.results.ratings import Games, stored_matches
from ryzykanci_referee.ladder.results.standings import playing_versions
from ryzykanci_referee.rating.sequential import SequentialTest, Standard, Verdict
from ryzykanci_referee.rating.skill import Rating

MOST_GAMES = 4000
"""Of each version, so that the cost does not grow with the ladder."""
STANDARD = Standard(margin=0.05)

Deal = dict[tuple[Hashable, int], float]
"""By the match's terms and the opponent's version id: the share of games ahead of it."""


@dataclass(frozen=True)
class Paired:
    test: SequentialTest
    """Of the new version's share minus the old one's."""
    new_ahead: float
    spare_new: list[Deal]
    """This and `spare_old` have the deals that found no pair."""
    spare_old: list[Deal]


@dataclass(frozen=True)
class Compared:
    paired: Paired
    growing: bool
    """Whether the ladder's next games can add pairs."""
    by_ratings: Verdict


def verdict_of_ratings(new: Rating, old: Rating) -> Verdict:
    """Ratings from different times are rough, so their bands of 3 sigma must not even touch."""
    if abs(new.mu - old.mu) <= 3 * (new.sigma + old.sigma):
        return Verdict.UNDECIDED
    return Verdict.BETTER if new.mu > old.mu else Verdict.WORSE


def deals_of(version_id: int, games: Games, terms: Hashable = None) -> Iterator[Deal]:
    """Of one match, whose games are each deal in every rotation. A draw counts as half."""
    seats = len(games[0])
    for first in range(0, len(games), seats):
        deal: Deal = defaultdict(float)
        for game in games[first : first + seats]:
            own = next(seat.place for seat in game if seat.version_id == version_id)
            for seat in game:
                if seat.version_id != version_id:
                    ahead = (own < seat.place) + (own == seat.place) / 2
                    deal[terms, seat.version_id] += ahead / seats
        yield deal


def pair(new: Sequence[Deal], old: Sequence[Deal]) -> Paired:
    """Each new deal in turn takes an old one with the most opponents in common."""
    by_table: defaultdict[frozenset[object], list[Deal]] = defaultdict(list)
    for deal in old:
        by_table[frozenset(deal)].append(deal)
    stacks, with_opponent = list(by_table.values()), defaultdict(list)
    for index, table in enumerate(by_table):
        for opponent in table:
            with_opponent[opponent].append(index)
    test, shares, spare = SequentialTest(1, STANDARD), [], []
    for deal in new:
        shared = Counter(i for opponent in deal for i in with_opponent[opponent] if stacks[i])
        if not shared:
            spare.append(deal)
            continue
        other = stacks[shared.most_common(1)[0][0]].pop()
        both = deal.keys() & other.keys()
        shares.append(fmean(deal[opponent] for opponent in both))
        test.add(round(shares[-1] - fmean(other[opponent] for opponent in both), 9))
    return Paired(test, fmean(shares or [0]), spare, [deal for stack in stacks for deal in stack])


def compare(session: Session, new: Version, old: Version) -> Compared:
    """The new version's first games, against the old one's last before those."""
    points = select(RatingPoint.match_id).filter_by(version_id=new.id)
    first_match = session.scalar(points.order_by(RatingPoint.match_id).limit(1))
    before = select(RatingPoint.games).filter_by(version_id=old.id)
    if first_match:
        before = before.where(RatingPoint.match_id < first_match)
    played = session.scalar(before.order_by(RatingPoint.match_id.desc()).limit(1)) or 0
    skipped = max(0, played - MOST_GAMES)
    new_deals, old_deals = _ladder_deals(session, new, 0), _ladder_deals(session, old, skipped)
    paired = pair(new_deals, old_deals)

    present = _present_terms(session)
    opponents = {(present, version.id) for version in playing_versions(session)}
    growing = any(
        plays(version) and games < MOST_GAMES and any(opponents & deal.keys() for deal in spare)
        for version, games, spare in (
            (new, new.games, paired.spare_old),
            (old, old.games - skipped, paired.spare_new),
        )
    )
    same_terms = len({terms for deal in new_deals + old_deals for terms, _ in deal}) == 1
    by_ratings = verdict_of_ratings(new.rating, old.rating) if same_terms else Verdict.UNDECIDED
    return Compared(paired, growing, by_ratings)


def _ladder_deals(session: Session, version: Version, skipped: int) -> list[Deal]:
    """Only ladder matches have rating points, so practice and the finals are left out."""
    counted = StoredMatch.id.in_(
        select(RatingPoint.match_id)
        .filter_by(version_id=version.id)
        .where(RatingPoint.games.between(skipped + 1, skipped + MOST_GAMES))
    )
    query = select(StoredMatch.id, StoredMatch.conditions_id).where(counted)
    conditions = {match.id: match.conditions_id for match in session.execute(query)}
    terms = {row.id: _terms(row) for row in session.scalars(select(Conditions))}
    return [
        deal
        for match_id, games in stored_matches(session, counted)
        for deal in deals_of(version.id, games, terms[conditions[match_id]])
    ]


def _present_terms(session: Session) -> str | None:
    """Those of the latest ladder match."""
    query = select(StoredMatch).filter_by(kind=Kind.LADDER).order_by(StoredMatch.id.desc())
    latest = session.scalar(query.limit(1))
    return _terms(latest.conditions) if latest else None


def _terms(conditions: Conditions) -> str:
    """Games at another size of table, clock or deck are not comparable."""
    return repr([conditions.settings[key] for key in ("seats", "move_ms", "cards")])
