"""A game's events in words."""

from collections.abc import Sequence

from ryzykanci import (
    BuryCard,
    Card,
    CardDrawn,
    Event,
    ExpeditionEnded,
    FaceThreat,
    Forfeited,
    GameResult,
    GiveCard,
    HandReceived,
    Intimidate,
    Move,
    Moved,
    PlayCard,
    ReturnCard,
    RoundStarted,
    State,
    Stuck,
    SwapCards,
    SwapHands,
    TakeBack,
    Threat,
)
from ryzykanci.rules.cards import listed
from ryzykanci.rules.events import seen_by
from ryzykanci_referee.text import counted

YOU = "you"
"""A player with this name is addressed as "you"."""


class Narrator:
    """Follows one game from its opening state, with nothing hidden or as one seat sees it."""

    def __init__(self, opening: State, names: Sequence[str], seat: int | None = None) -> None:
        self.state = opening
        self._names, self._seat = names, seat

    def tell(self, event: Event) -> list[str]:
        """The lines for the game's next event. Notes and a forfeit's detail are left out."""
        seen = event if self._seat is None else seen_by(self._seat, event, self.state.turn_seat)
        lines = event_lines(seen, self.state, self._names)
        if isinstance(event, Moved):
            self.state.apply(event.move)
        elif isinstance(event, Forfeited):
            self.state.forfeit(event.seat, event.fault)
        return lines


def event_lines(event: Event, state: State, names: Sequence[str]) -> list[str]:
    """`state` is the game before the move that led to the event."""
    if isinstance(event, RoundStarted):
        return _round_lines(event, names)
    name = names[event.seat]
    match event:
        case Moved(_, move):
            verb, rest = move_words(move, state, names).split(" ", 1)
            return [f"{_does(name, verb)} {rest}."]
        case CardDrawn(_, card):
            return [f"{_does(name, 'draw')} {_card(card)}."]
        case HandReceived(_, cards):
            return [f"{_does(name, 'now hold')} {_cards(cards)}."]
        case Stuck(_, cards):
            who, verb = ("You", "discard") if name == YOU else (name, "discards")
            return [f"{who} can play nothing, and {verb} {listed(cards)}."]
        case ExpeditionEnded(_, lost, banked):
            return [
                f"{_does(name, 'lose')} {listed(lost)}.",
                f"{_does(name, 'bank')} {listed(banked)}.",
            ]
        case Forfeited(_, fault):
            return [f"{name} forfeits ({fault}). Random moves finish its game."]


def _round_lines(event: RoundStarted, names: Sequence[str]) -> list[str]:
    lines = [f"Round {event.round}: {_does(names[event.first_seat], 'start')}."]
    lines += [f"Threat: {threat} takes {threat.description}." for threat in event.threats]
    if event.reshuffled:
        lines.append("The discards are shuffled and put under the deck.")
    for name, hand in zip(names, event.hands, strict=True):
        lines.append(f"{'You are' if name == YOU else f'{name} is'} dealt {_cards(hand)}.")
    return lines


def move_words(move: Move, state: State, names: Sequence[str]) -> str:
    """A move that the seat in turn might make, as an order: "play …"."""
    row = state.expeditions[state.seat]
    match move:
        case PlayCard(card, side):
            return f"play {card} on the {side}" if row else f"play {card}"
        case SwapHands(target):
            return f"exchange hands with {names[target]}"
        case TakeBack(position):
            return f"take back {row[position]}"
        case SwapCards(position, target, target_position):
            theirs = state.expeditions[target][target_position]
            whose = f"your {theirs}" if names[target] == YOU else f"{theirs} of {names[target]}"
            return f"exchange {row[position]} for {whose}"
        case BuryCard(card):
            return f"put {_card(card)} under the deck"
        case GiveCard(target, card):
            return f"give {_card(card)} to {names[target]}"
        case ReturnCard(card):
            return f"give {_card(card)} to {names[state.turn_seat]} in return"
        case Intimidate(character):
            return f"intimidate the {character}"
        case FaceThreat(Threat.ROPE_BRIDGE, position) if len(row) > 2:
            return f"face the Rope bridge, giving up {row[position]} and {row[position + 1]}"
        case FaceThreat(threat):
            return f"face the {threat}"


def verdict(result: GameResult, names: Sequence[str]) -> str:
    out = [name for name, seat in zip(names, result.seats, strict=True) if seat.disqualified]
    why = ""
    if out:
        why = f"{' and '.join(out)} are level on score, cards and gems, and so disqualified. "
    if result.winner is None:
        return f"{why}Nobody wins."
    winner = result.seats[result.winner]
    how = "the lowest score left, " if out else ""
    level = sum(
        s.score == winner.score and not (s.forfeited or s.disqualified) for s in result.seats
    )
    tie = " The tie goes to fewer cards, then to fewer gem points." if level > 1 else ""
    wins = _does(names[result.winner], "win")
    return f"{why}{wins} with {how}{counted(winner.score, 'point')}.{tie}"


def _does(name: str, verb: str) -> str:
    return f"You {verb}" if name == YOU else f"{name} {verb}s"


def _card(card: Card) -> str:
    return "a card" if card is Card.HIDDEN else str(card)


def _cards(cards: Sequence[Card]) -> str:
    return counted(len(cards), "card") if Card.HIDDEN in cards else listed(cards)
