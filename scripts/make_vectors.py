"""Write proto/vectors/ from the rules. With --check, only say whether they are stale.

Enums are numbers and keys are the protocol's field names. docs/protocol.md describes the files.
"""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from ryzykanci import (
    Card,
    Character,
    FaceThreat,
    GiveCard,
    Knowledge,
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
from ryzykanci_referee.match.wire.encoding import (
    ViewEncoder,
    encode_event,
    encode_move,
    encode_result,
)

FOLDER = Path(__file__).resolve().parent.parent / "proto/vectors"
SEEDS = [0, 1, 2, 3, 5, 7, 35, 40, 131, 359, 623, 1003, 37866]
"""Between them, these games have every player count and every RARE case."""
CUSTOM_DECK = tuple(
    Card(10 * character + symbol)
    for character in Character
    for symbol in sorted(1 + derive(0, character, n) % 8 for n in range(9))
)
KNOWLEDGE_SEEDS = [(seed, STANDARD_DECK) for seed in (0, 1, 3, 30)]
KNOWLEDGE_SEEDS += [(seed, CUSTOM_DECK) for seed in (4, 34, 59)]
"""Between them, these have every player count and every KNOWN case."""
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


def playout(
    seats: int, seed: int, cards: Sequence[Card] = STANDARD_DECK
) -> Iterator[tuple[State, Move]]:
    """Each state with the move chosen in it, and last the end with the last move again."""
    state = State(seats, seed, cards)
    while moves := state.legal_moves:
        move = moves[derive(seed, len(state.events)) % len(moves)]
        yield state, move
        state.apply(move)
    yield state, move


def _moves(state: State) -> list[Vector]:
    return [plain(game_pb2.Move.FromString(encode_move(move))) for move in state.legal_moves]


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
            "legal_moves": _moves(state),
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


def _returned_cards(state: State) -> list[Card]:
    """As the seat in turn saw them."""
    moves = [event.move for event in state.history(state.seat) if isinstance(event, Moved)]
    return [move.card for move in moves if isinstance(move, ReturnCard)]


def _knows_a_hand(state: State, knowledge: Knowledge) -> bool:
    others = [hand for seat, hand in enumerate(knowledge.hands) if seat != state.seat]
    return any(len(hand) > 2 and all(hand) for hand in others)


KNOWN: dict[str, Callable[[State, Knowledge], bool]] = {
    "a hand that was given away": _knows_a_hand,
    "a Collector's card that was seen": lambda state, _: any(_returned_cards(state)),
    "a Collector's trade between others": lambda state, _: not all(_returned_cards(state)),
    "a card that it buried": lambda _, knowledge: any(knowledge.deck),
    "a buried card that was dealt to another": lambda state, knowledge: (
        isinstance(state.events[-1], RoundStarted) and sum(map(any, knowledge.hands)) > 1
    ),
    "the discards are reshuffled": lambda state, _: _last_round(state).reshuffled,
    "a short deal": lambda state, _: len(_last_round(state).hands[0]) < 6,
    "a card that came by one of several ways": lambda _, knowledge: (
        max(weights := knowledge._unseen.layouts.values()) > 2 * min(weights)
    ),
    "a custom deck": lambda _, knowledge: knowledge._cards != STANDARD_DECK,
}


def seat_view(seats: int, seed: int, cards: Sequence[Card]) -> Vector:
    """Each decision of one seat."""
    seat, knowledge, heard = seed % seats, Knowledge(cards), 0
    steps: list[Vector] = []
    shown: set[str] = set()
    for state, _ in playout(seats, seed, cards):
        if state.seat != seat or len(state.legal_moves) < 2:
            continue
        events, heard = state.history(seat, heard), len(state.events)
        knowledge.observe(events)
        shown |= {name for name, test in KNOWN.items() if test(state, knowledge)}
        layouts = knowledge._unseen.layouts
        total = sum(layouts.values())
        steps.append(
            {
                "events": [plain(game_pb2.Event.FromString(encode_event(e))) for e in events],
                "view": plain(game_pb2.View.FromString(ViewEncoder(state).encode(seat))),
                "legal_moves": _moves(state),
                "known": {
                    name: getattr(knowledge, name) for name in ("hands", "deck", "treasures")
                },
                "layouts": [
                    layout._asdict() | {"chance": round(weight / total, 6)}
                    for layout, weight in layouts.items()
                ],
            }
        )
    return {
        "seat_count": seats,
        "seat": seat,
        "cards": cards,
        "shows": sorted(shown),
        "steps": steps,
    }


def knowledge() -> Iterator[Vector]:
    missing = set(KNOWN)
    for seed, cards in KNOWLEDGE_SEEDS:
        vector = seat_view(2 + seed % 4, seed, cards)
        missing -= set(vector["shows"])
        yield vector
    if missing:
        sys.exit(f"Add a seed whose seat knows of: {', '.join(missing)}")


def as_text(vectors: Iterator[Vector]) -> str:
    lines = [json.dumps(vector, separators=(",", ":"), sort_keys=True) for vector in vectors]
    return "[\n" + ",\n".join(lines).replace('{"events"', '\n{"events"') + "\n]\n"


def main() -> None:
    for make in (cards, scores, threats, results, games, knowledge):
        path, text = FOLDER / f"{make.__name__}.json", as_text(make())
        if "--check" not in sys.argv:
            path.write_text(text, newline="\n")
        elif path.read_text() != text:
            sys.exit(f"{path.name} is stale: the rules have changed, or run `make proto`.")


if __name__ == "__main__":
    main()
