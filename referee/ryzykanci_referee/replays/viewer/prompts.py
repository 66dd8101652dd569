"""A person's choice, as things to click and the words that explain them.

A target names something on the page: `hand:POSITION`, `row:SEAT:POSITION`, `end:left`, `end:right`,
`seat:SEAT`, `threat:THREAT`, or a button of the prompt's own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ryzykanci import (
    BuryCard,
    Card,
    Character,
    FaceThreat,
    GiveCard,
    Intimidate,
    Move,
    PlayCard,
    ReturnCard,
    SwapCards,
    SwapHands,
    Symbol,
    TakeBack,
    Threat,
    View,
    score,
)
from ryzykanci.rules.choices import threats_to_face
from ryzykanci_referee.replays.viewer.steps import lost_positions
from ryzykanci_referee.text import counted

EFFECTS = {
    Character.REPORTER: "Nothing more happens.",
    Character.ADVENTURER: "You trade whole hands with an opponent.",
    Character.GUIDE: "You take another card of your row back into your hand.",
    Character.AERONAUT: "You trade another card of your row for one in an opponent's row.",
    Character.PROFESSOR: "You draw a card, then put any card of your hand under the deck.",
    Character.COLLECTOR: "You give an opponent a card, and they give you one of theirs.",
    Character.HUNTER: "You intimidate a character: nobody may play it, not even you.",
}
_CONFIRMATIONS = {
    PlayCard: "Play it",
    SwapHands: "Trade hands",
    TakeBack: "Take it back",
    SwapCards: "Trade for it",
    BuryCard: "Put it under the deck",
    GiveCard: "Give the card",
    ReturnCard: "Give it in return",
    Intimidate: "Intimidate it",
    FaceThreat: "Face it",
}
_STUCK = "You are stuck: each character in your hand was in your row already, or intimidated"


@dataclass(frozen=True)
class Option:
    move: int
    """What to send."""
    clicks: tuple[str, ...]
    """The targets that choose it, in order."""


@dataclass(frozen=True)
class Button:
    target: str
    label: str
    words: str = ""
    cards: tuple[int, ...] = ()


@dataclass(frozen=True)
class _Risk:
    """What an open threat would do to the row as it is now."""

    words: str
    positions: tuple[int, ...]
    """Empty if luck or a choice decides them."""


@dataclass(frozen=True)
class Prompt:
    title: str
    asks: tuple[str, ...]
    """What to say before the first click, and before the second."""
    confirm: str
    """The label of the button that makes the move, after a tap has selected it."""
    options: tuple[Option, ...]
    buttons: tuple[Button, ...]
    tips: dict[str, str]
    """By target."""
    dooms: dict[str, tuple[str, ...]]
    """By target, the cards of the row that it would cost."""


def prompt(view: View, moves: Sequence[Move], names: Sequence[str], stuck: bool) -> Prompt:
    title, *asks = _words(view, moves[0], names, stuck)
    options = [Option(i, clicks) for i, move in enumerate(moves) for clicks in _clicks(view, move)]
    buttons = {button.target: button for move in moves for button in _buttons(view, move, names)}
    tips = {f"hand:{i}": _tip(view, card, moves) for i, card in enumerate(view.hand)}
    for seat, player in enumerate(view.players):
        tips |= {f"row:{seat}:{i}": _about(view, card) for i, card in enumerate(player.expedition)}
    dooms: dict[str, Sequence[int]] = {
        f"pair:{i}": (i, i + 1) for i in range(len(view.expedition)) if f"pair:{i}" in buttons
    }
    for threat in view.threats:
        risk = _risk(view, threat)
        tips[f"threat:{threat.value}"] = f"What if you faced the {threat} now? {risk.words}"
        dooms[f"threat:{threat.value}"] = risk.positions
    rows = {target: tuple(f"row:{view.seat}:{p}" for p in lost) for target, lost in dooms.items()}
    confirm = _CONFIRMATIONS[type(moves[0])]
    return Prompt(title, tuple(asks), confirm, tuple(options), tuple(buttons.values()), tips, rows)


def _words(view: View, move: Move, names: Sequence[str], stuck: bool) -> tuple[str, ...]:
    match move:
        case PlayCard():
            return (
                "Your turn",
                "Pick a card from your hand. Your row takes each character once. When you run out "
                "of cards to play, you face a threat, and bank what it spares.",
                "Now pick a + at either end of your row. Order matters only to two threats: "
                "the Trap and the Rope bridge."
                if view.expedition
                else "Now pick the + to start your row with it.",
            )
        case SwapHands():
            return "Your Adventurer", "Pick an opponent below. The two of you trade whole hands."
        case TakeBack():
            return "Your Guide", "Pick a card in your row. It returns to your hand."
        case SwapCards():
            return (
                "Your Aeronaut",
                "Pick a card in your row to trade away.",
                "Now pick the card that you want from an opponent's row.",
            )
        case BuryCard():
            return "Your Professor", "You drew a card. Pick any in your hand to put under the deck."
        case GiveCard():
            return (
                "Your Collector",
                "Pick a card from your hand to give away.",
                "Now pick who gets it. They must give you one of theirs.",
            )
        case ReturnCard():
            return (
                f"The Collector of {names[view.turn_seat]}",
                "You were given a card. Pick one that you held before to give in return.",
            )
        case Intimidate():
            return (
                "Your Artifact Hunter",
                "Pick a character to intimidate. Nobody may play it, not even you, until the round "
                "ends or another Hunter picks.",
            )
        case FaceThreat():
            why = _STUCK if stuck else "You have no card left"
            what = "pick a threat" if len(view.threats) > 1 else "take the last threat"
            return (
                "Your expedition ends",
                f"{why}. Now {what} to face. You bank the cards that it spares.",
                "Pick the two neighbours that fall from the bridge.",
            )


def _clicks(view: View, move: Move) -> list[tuple[str, ...]]:
    def held(card: Card, *then: str) -> list[tuple[str, ...]]:
        return [(f"hand:{i}", *then) for i, other in enumerate(view.hand) if other is card]

    match move:
        case PlayCard(card, side):
            return held(card, f"end:{side}")
        case SwapHands(target):
            return [(f"seat:{target}",)]
        case TakeBack(position):
            return [(f"row:{view.seat}:{position}",)]
        case SwapCards(position, target, target_position):
            return [(f"row:{view.seat}:{position}", f"row:{target}:{target_position}")]
        case BuryCard(card) | ReturnCard(card):
            return held(card)
        case GiveCard(target, card):
            return held(card, f"seat:{target}")
        case Intimidate(character):
            return [(f"character:{character.value}",)]
        case FaceThreat(threat, position):
            pair = (f"pair:{position}",) if len(_ways(view, threat)) > 1 else ()
            return [(f"threat:{threat.value}", *pair)]


def _buttons(view: View, move: Move, names: Sequence[str]) -> Iterator[Button]:
    match move:
        case SwapHands(target) | GiveCard(target):
            holds = f"Holds {counted(view.players[target].hand_size, 'card')}"
            yield Button(f"seat:{target}", names[target], holds)
        case Intimidate(character):
            held = sum(card.character is character for card in view.hand)
            yield Button(f"character:{character.value}", str(character), f"You hold {held}")
        case FaceThreat(threat, position):
            row, risk = view.expedition, _risk(view, threat)
            cards = tuple(row[p] for p in risk.positions)
            yield Button(f"threat:{threat.value}", str(threat), risk.words, cards)
            if len(_ways(view, threat)) > 1:
                pair = threat.takes(row, position)
                words = f"You bank {counted(_gain(view, pair), 'point')}."
                yield Button(f"pair:{position}", "Lose these", words, tuple(pair))


def _ways(view: View, threat: Threat) -> list[FaceThreat]:
    moves = threats_to_face([threat], len(view.expedition))
    return [move for move in moves if isinstance(move, FaceThreat)]


def _gain(view: View, lost: Sequence[Card]) -> int:
    kept = list(view.expedition)
    for card in lost:
        kept.remove(card)
    return score([*view.treasure, *kept]) - score(view.treasure)


def _risk(view: View, threat: Threat) -> _Risk:
    row, ways = view.expedition, _ways(view, threat)
    losses = [loss for way in ways for loss in threat.outcomes(row, way.position)]
    gains = [_gain(view, loss) for loss in losses]
    span = f"{min(gains)} to " if min(gains) < max(gains) else ""
    takes = counted(len(losses[0]), "card") if losses[0] else "nothing"
    how = "" if len(losses) == 1 else " at random" if len(ways) == 1 else " of your choice"
    words = f"It takes {takes}{how}. You bank {span}{counted(max(gains), 'point')}."
    return _Risk(words, lost_positions(row, losses[0], ways[0]) if not how else ())


def _tip(view: View, card: Card, moves: Sequence[Move]) -> str:
    playable = [move.card for move in moves if isinstance(move, PlayCard)]
    if playable and card not in playable:
        why = "intimidated" if card.character is view.intimidated else "in your row already"
        return f"You cannot play this: the {card.character} is {why}."
    if playable and len(view.hand) == 1:
        effect = "your last card has no effect, and you face a threat."
    else:
        effect = EFFECTS[card.character][0].lower() + EFFECTS[card.character][1:]
    return f"{_about(view, card)} When played, {effect}"


def _about(view: View, card: Card) -> str:
    dangers = " or the ".join(str(t) for t in view.threats if t.takes([card], 0))
    danger = f" The {dangers} would take it." if dangers else ""
    return f"{card}: {_worth(card)}.{danger}"


def _worth(card: Card) -> str:
    if card.symbol is Symbol.MAP:
        return f"a point for each {card.character} that you bank"
    points = counted(score([card]), "point")
    bonus = score([card] * 3) - 3 * score([card])
    return f"{points}, and {bonus} more for three {card.symbol}s" if bonus else points
