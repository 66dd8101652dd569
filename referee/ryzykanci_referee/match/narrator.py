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


class Narrator:
    """Follows one game from its opening state, for everyone's eyes or for one seat's."""

    def __init__(self, opening: State, names: Sequence[str], seat: int | None = None) -> None:
        self.state = opening
        self._names, self._seat = names, seat

    def tell(self, event: Event) -> list[str]:
        """The lines for the game's next event. Notes and a forfeit's detail are left out."""
        seen = event if self._seat is None else seen_by(self._seat, event, self.state.turn_seat)
        lines = self._lines(seen)
        if isinstance(event, Moved):
            self.state.apply(event.move)
        elif isinstance(event, Forfeited):
            self.state.forfeit(event.seat, event.fault)
        return lines

    def _lines(self, event: Event) -> list[str]:
        if isinstance(event, RoundStarted):
            return self._round(event)
        name = self._names[event.seat]
        match event:
            case Moved(_, move):
                verb, rest = move_words(move, self.state, self._names).split(" ", 1)
                return [f"{name} {verb}s {rest}."]
            case CardDrawn(_, card):
                return [f"{name} draws {_card(card)}."]
            case HandReceived(_, cards):
                return [f"{name} now holds {_cards(cards)}."]
            case Stuck(_, cards):
                return [f"{name} can play nothing, and discards {listed(cards)}."]
            case ExpeditionEnded(_, lost, banked):
                return [f"{name} loses {listed(lost)}.", f"{name} banks {listed(banked)}."]
            case Forfeited(_, fault):
                return [f"{name} forfeits ({fault}). Random moves finish its game."]

    def _round(self, event: RoundStarted) -> list[str]:
        lines = [f"Round {event.round}: {self._names[event.first_seat]} starts."]
        lines += [f"Threat: {threat} takes {threat.description}." for threat in event.threats]
        if event.reshuffled:
            lines.append("The discards are shuffled and put under the deck.")
        hands = zip(self._names, event.hands, strict=True)
        return lines + [f"{name} is dealt {_cards(hand)}." for name, hand in hands]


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
            return f"exchange {row[position]} for {theirs} of {names[target]}"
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
    return f"{why}{names[result.winner]} wins with {how}{counted(winner.score, 'point')}.{tie}"


def _card(card: Card) -> str:
    return "a card" if card is Card.HIDDEN else str(card)


def _cards(cards: Sequence[Card]) -> str:
    return counted(len(cards), "card") if Card.HIDDEN in cards else listed(cards)
