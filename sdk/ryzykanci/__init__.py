"""Write a bot for Ryzykanci: subclass `Bot`, write `choose`, call `run`.

The names exported here are the SDK's public ones. Its modules may change.
"""

from os import PathLike

from ryzykanci.bot import Bot
from ryzykanci.rules.cards import Card, Character, Symbol
from ryzykanci.rules.decision import Decision
from ryzykanci.rules.events import (
    CardDrawn,
    Event,
    ExpeditionEnded,
    Fault,
    Forfeited,
    HandReceived,
    Moved,
    RoundStarted,
    Stuck,
)
from ryzykanci.rules.knowledge import Knowledge
from ryzykanci.rules.moves import (
    BuryCard,
    FaceThreat,
    GiveCard,
    Intimidate,
    Move,
    PlayCard,
    ReturnCard,
    Side,
    SwapCards,
    SwapHands,
    TakeBack,
)
from ryzykanci.rules.replay import BadReplay, Replay
from ryzykanci.rules.scoring import GameResult, SeatResult, score
from ryzykanci.rules.state import IllegalMove, State
from ryzykanci.rules.threats import Threat
from ryzykanci.rules.view import Player, View

__all__ = [
    "BadReplay",
    "Bot",
    "BuryCard",
    "Card",
    "CardDrawn",
    "Character",
    "Decision",
    "Event",
    "ExpeditionEnded",
    "FaceThreat",
    "Fault",
    "Forfeited",
    "GameResult",
    "GiveCard",
    "HandReceived",
    "IllegalMove",
    "Intimidate",
    "Knowledge",
    "Move",
    "Moved",
    "PlayCard",
    "Player",
    "Replay",
    "ReturnCard",
    "RoundStarted",
    "SeatResult",
    "Side",
    "State",
    "Stuck",
    "SwapCards",
    "SwapHands",
    "Symbol",
    "TakeBack",
    "Threat",
    "View",
    "load_replay",
    "run",
    "score",
]


def load_replay(path: str | PathLike[str]) -> Replay:
    """Read a replay file, as `--replays` and `download` write them, and check it against the rules.

    Raises BadReplay if it is damaged, and OSError if it cannot be opened.
    """
    # Imported here so that a bot's start does not pay for them.
    from pathlib import Path

    from ryzykanci.replay_files import load_verified

    return load_verified(Path(path).expanduser())


def run(bot: type[Bot]) -> None:
    """Connect to the referee and play its games. Each game gets a new object of the class `bot`."""
    # Imported here so that using the rules alone does not load gRPC.
    from ryzykanci.runtime import connect

    connect(bot)
