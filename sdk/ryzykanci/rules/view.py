"""The table as one player sees it."""

from dataclasses import dataclass

from ryzykanci.rules.cards import Card, Character, listed
from ryzykanci.rules.threats import Threat


@dataclass(frozen=True, slots=True)
class Player:
    """What everyone can see of one player."""

    expedition: tuple[Card, ...]
    """Left to right."""
    hand_size: int
    treasure_size: int
    active: bool
    """False once the player has faced a threat in this round."""

    def __str__(self) -> str:
        row = f"{listed(self.expedition)}; {self.hand_size} in hand" if self.active else "out"
        return f"{row}; {self.treasure_size} in treasure"


@dataclass(frozen=True)
class View:
    """The table as one seat sees it at a decision. It cannot be changed."""

    seat: int
    round: int
    turn_seat: int
    """Whose turn it is: yours, unless you are answering a Collector."""
    hand: tuple[Card, ...]
    """With the card that you have just drawn or been given."""
    treasure: tuple[Card, ...]
    players: tuple[Player, ...]
    """By seat, you included."""
    threats: tuple[Threat, ...]
    """Still open in this round."""
    discarded_threats: tuple[Threat, ...]
    """Used in earlier rounds and not shuffled back."""
    discards: tuple[Card, ...]
    deck_size: int
    intimidated: Character | None

    @property
    def expedition(self) -> tuple[Card, ...]:
        """Your own row, left to right."""
        return self.players[self.seat].expedition

    @property
    def opponents(self) -> tuple[int, ...]:
        """The other seats that are still active."""
        return tuple(s for s, p in enumerate(self.players) if p.active and s != self.seat)

    def __str__(self) -> str:
        return "\n".join(
            [
                f"round {self.round}, as seat {self.seat} sees it",
                f"threats: {listed(self.threats)}",
                f"intimidated: {self.intimidated or 'nobody'}",
                *(f"seat {seat}: {player}" for seat, player in enumerate(self.players)),
                f"hand: {listed(self.hand)}",
                f"treasure: {listed(self.treasure)}",
            ]
        )
