"""Sums over a version's games. They are updated as games are stored, so a page reads no games."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from sqlalchemy.orm import Session

from ryzykanci import Card
from ryzykanci.rules.scoring import score
from ryzykanci.v1.game_pb2 import Replay
from ryzykanci_referee.ladder.db.models import StoredTotals, Version
from ryzykanci_referee.match.game import Record
from ryzykanci_referee.replays.files import unpack

_CARDS = {int(card): card for card in Card}


@dataclass
class Totals:
    """The keys are text, as in JSON."""

    points: Counter[str] = field(default_factory=Counter)
    """For gems, artifacts and maps."""
    faced: Counter[str] = field(default_factory=Counter)
    """`faced`, `cards_lost` and `points_lost` are keyed by the threat's number."""
    cards_lost: Counter[str] = field(default_factory=Counter)
    points_lost: Counter[str] = field(default_factory=Counter)
    """How much higher the final score would have been with those cards."""
    met: Counter[str] = field(default_factory=Counter)
    """`met`, `ahead` and `level` count games, keyed by the opponent's bot id."""
    ahead: Counter[str] = field(default_factory=Counter)
    level: Counter[str] = field(default_factory=Counter)


def totals_of(session: Session, version_id: int) -> Totals:
    row = session.get(StoredTotals, version_id)
    return Totals(**{name: Counter(sums) for name, sums in (row.sums if row else {}).items()})


def add_games(session: Session, versions: dict[str, Version], records: Sequence[Record]) -> None:
    """`versions` is keyed by the names in the records."""
    totals = {version.id: totals_of(session, version.id) for version in versions.values()}
    for record in records:
        assert record.replay is not None
        add_game(totals, [versions[name] for name in record.players], unpack(record.replay))
    for version_id, own in totals.items():
        session.merge(StoredTotals(version_id=version_id, sums=vars(own)))


def add_game(totals: Mapping[int, Totals], seated: Sequence[Version], replay: Replay) -> None:
    """`totals` is keyed by version id."""
    seats = list(zip(seated, replay.result.seats, strict=True))
    for version, own in seats:
        totals[version.id].points.update(
            gems=own.gem_points, artifacts=own.artifact_points, maps=own.map_points
        )
    for (version, own), (opponent, other) in permutations(seats, 2):
        sums, bot = totals[version.id], str(opponent.bot_id)
        sums.met[bot] += 1
        sums.ahead[bot] += own.place < other.place
        sums.level[bot] += own.place == other.place
    _add_threats([totals[version.id] for version in seated], replay)


def _add_threats(by_seat: Sequence[Totals], replay: Replay) -> None:
    events = replay.events
    treasures: defaultdict[int, list[Card]] = defaultdict(list)
    losses = []
    for index, event in enumerate(events):
        if event.HasField("expedition_ended"):
            ended, threat = event.expedition_ended, events[index - 1].moved.move.face_threat.threat
            treasures[ended.seat] += [_CARDS[card] for card in ended.banked]
            losses.append((ended.seat, str(threat), [_CARDS[card] for card in ended.lost]))
    for seat, threat_number, lost in losses:
        own, totals = replay.result.seats[seat], by_seat[seat]
        if not own.forfeited:  # Random moves finish a forfeited game.
            totals.faced[threat_number] += 1
            totals.cards_lost[threat_number] += len(lost)
            totals.points_lost[threat_number] += score(treasures[seat] + lost) - own.score
