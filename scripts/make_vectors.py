"""Write proto/vectors/ from the rules. With --check, only say whether they are stale.

Enums are numbers and keys are the protocol's field names. docs/protocol.md describes the files.
"""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from ryzykanci import (
    Card,
    Character,
    FaceThreat,
    GiveCard,
    Move,
    Moved,
    PlayCard,
    ReturnCard,
    RoundStarted,
    State,
    Stuck,
    Threat,
)
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.chance import derive
from ryzykanci.rules.choices import threats_to_face
from ryzykanci.rules.scoring import game_result, points
from ryzykanci.v1 import game_pb2
from ryzykanci_referee.match.encoding import encode_event, encode_move, encode_result

FOLDER = Path(__file__).resolve().parent.parent / "proto/vectors"
SEEDS = [0, 1, 2, 3, 5, 7, 35, 40, 131, 359, 623, 1003, 37866]
"""Between them, these games have every player count and every RARE case."""
Vector = dict[str, Any]


def drawn(size: int, label: object) -> list[Card]:
    order = sorted(range(len(STANDARD_DECK)), key=lambda index: derive(index, size, label))
    return [STANDARD_DECK[index] for index in order[:size]]


def plain(message: Message) -> Vector:
    return MessageToDict(
        message,
        always_print_fields_with_no_presence=True,
        preserving_proto_field_name=True,
        use_integers_for_enums=True,
    )


def cards() -> Iterator[Vector]:
    for card in sorted(set(STANDARD_DECK)):
        yield {"card": card, "character": card.character, "symbol": card.symbol}


def scores() -> Iterator[Vector]:
    rings = [Card(10 * character + 6) for character in Character]
    piles = [rings[:size] for size in range(8)]
    piles += [[Card.GUIDE_MAP, Card.GUIDE_MAP, Card.GUIDE_TWO_GEMS, *rings[3:6]], drawn(63, 0)]
    piles += [drawn(size, label) for size in range(1, 26) for label in range(4)]
    for pile in piles:
        keys = ("gem_points", "artifact_points", "map_points")
        yield {"cards": pile, "score": sum(points(pile))} | dict(
            zip(keys, points(pile), strict=True)
        )


def threats() -> Iterator[Vector]:
    rows = [drawn(size, label) for size in range(1, 9) for label in range(3)]
    twins = [Card.GUIDE_MAP, Card.HUNTER_RING, Card.GUIDE_MAP, Card.REPORTER_ONE_GEM]
    for row in [[], twins, *rows]:
        for move in threats_to_face(list(Threat), len(row)):
            assert isinstance(move, FaceThreat)
            outcomes = move.threat.outcomes(row, move.position)
            yield {
                "threat": move.threat,
                "position": move.position,
                "expedition": row,
                "outcomes": outcomes,
            }


def results() -> Iterator[Vector]:
    three, two, one = Card.GUIDE_THREE_GEMS, Card.GUIDE_TWO_GEMS, Card.GUIDE_ONE_GEM
    twin, ring = Card.HUNTER_THREE_GEMS, Card.HUNTER_RING
    cases: list[tuple[str, list[list[Card]], list[int]]] = [
        ("the highest score wins", [[two], [three], [one]], []),
        ("a tie goes to fewer cards", [[two, one], [three]], []),
        ("and then to fewer gem points", [[one], [ring]], []),
        (
            "level leaders are disqualified, and the lowest wins",
            [[three], [twin], [two], [one]],
            [],
        ),
        ("those level at the bottom are disqualified too", [[three], [twin], [two], [], []], []),
        ("nobody is left", [[three], [twin]], []),
        ("others share a place", [[three], [], []], []),
        ("forfeits share the last place", [[three], [twin], [one], [two]], [0, 2]),
        ("everyone forfeits", [[three], [one]], [0, 1]),
    ]
    for about, treasures, forfeited in cases:
        result = game_pb2.GameResult.FromString(encode_result(game_result(treasures, forfeited)))
        yield {
            "about": about,
            "treasures": treasures,
            "forfeited": forfeited,
            "result": plain(result),
        }


def _last_round(state: State) -> RoundStarted:
    return next(event for event in reversed(state.events) if isinstance(event, RoundStarted))


def _returns_a_twin(state: State, move: Move) -> bool:
    last = state.events[-1]
    gift = last.move if isinstance(last, Moved) else None
    return isinstance(move, ReturnCard) and isinstance(gift, GiveCard) and gift.card is move.card


def _plays(character: Character, state: State, move: Move) -> bool:
    playing = isinstance(move, PlayCard) and len(state.hands[state.seat]) > 1
    return playing and isinstance(move, PlayCard) and move.card.character is character


def _faces(threat: Threat, size: int) -> Callable[[State, Move], bool]:
    return lambda state, move: (
        move == FaceThreat(threat) and len(state.expeditions[state.seat]) == size
    )


RARE: dict[str, Callable[[State, Move], bool]] = {
    "the discards are reshuffled": lambda state, _: _last_round(state).reshuffled,
    "a short deal": lambda state, _: len(_last_round(state).hands[0]) < 6,
    "the threats are reshuffled": lambda state, _: state.round == 3 and not state.discarded_threats,
    "a Professor with an empty deck": lambda state, move: (
        not state.deck and _plays(Character.PROFESSOR, state, move)
    ),
    "a Collector with no opponent": lambda state, move: (
        len(state.active) == 1 and _plays(Character.COLLECTOR, state, move)
    ),
    "a card's twin is returned": _returns_a_twin,
    "a character twice in a row": lambda state, _: any(
        len({card.character for card in row}) < len(row) for row in state.expeditions
    ),
    "a row of eight": lambda state, _: any(len(row) > 7 for row in state.expeditions),
    "stuck with an empty row": lambda state, _: (
        isinstance(state.events[-1], Stuck) and not state.expeditions[state.seat]
    ),
    "a Trap spares a lone card": _faces(Threat.TRAP, 1),
    "a Rope bridge spares a lone card": _faces(Threat.ROPE_BRIDGE, 1),
    "a Sandstorm draws from four": _faces(Threat.SANDSTORM, 4),
    "a disqualification": lambda state, _: (
        state.is_over and any(seat.disqualified for seat in state.result().seats)
    ),
}


def playout(seats: int, seed: int) -> Iterator[tuple[State, Move]]:
    """Each state with the move chosen in it, and last the end with the last move again."""
    state = State(seats, seed)
    while moves := state.legal_moves:
        move = moves[derive(seed, len(state.events)) % len(moves)]
        yield state, move
        state.apply(move)
    yield state, move


def game(seats: int, seed: int, rare: list[str]) -> Vector:
    steps, told = [], 0
    for state, move in playout(seats, seed):
        names = "round seat turn_seat hands expeditions treasures active deck discards threats"
        names += " faced_threats discarded_threats"
        whole = {name: getattr(state, name) for name in names.split()}
        step = {
            "events": [
                plain(game_pb2.Event.FromString(encode_event(e))) for e in state.events[told:]
            ],
            "state": json.loads(json.dumps(whole | {"intimidated": state.intimidated or 0})),
            "legal_moves": [
                plain(game_pb2.Move.FromString(encode_move(m))) for m in state.legal_moves
            ],
        }
        steps.append(
            step if state.is_over else step | {"move_index": state.legal_moves.index(move)}
        )
        told = len(state.events)
    result = plain(game_pb2.GameResult.FromString(encode_result(state.result())))
    return {"seat_count": seats, "shows": rare, "steps": steps, "result": result}


def games() -> Iterator[Vector]:
    missing = set(RARE)
    for seed in SEEDS:
        seats = 2 + seed % 4
        steps = playout(seats, seed)
        shown = {name for state, move in steps for name, test in RARE.items() if test(state, move)}
        missing -= shown
        yield game(seats, seed, sorted(shown))
    if missing:
        sys.exit(f"Add a seed whose game shows: {', '.join(missing)}")


def as_text(vectors: Iterator[Vector]) -> str:
    lines = [json.dumps(vector, separators=(",", ":"), sort_keys=True) for vector in vectors]
    return "[\n" + ",\n".join(lines).replace('{"events"', '\n{"events"') + "\n]\n"


def main() -> None:
    for make in (cards, scores, threats, results, games):
        path, text = FOLDER / f"{make.__name__}.json", as_text(make())
        if "--check" not in sys.argv:
            path.write_text(text, newline="\n")
        elif path.read_text() != text:
            sys.exit(f"{path.name} is stale: the rules have changed, or run `make proto`.")


if __name__ == "__main__":
    main()
