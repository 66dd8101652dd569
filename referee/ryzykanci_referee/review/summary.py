"""What the reviews of many games add up to."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ryzykanci_referee.review.model import DIGITS, GameReview
from ryzykanci_referee.review.wording import WordedMistake
from ryzykanci_referee.text import counted


@dataclass(frozen=True)
class ReviewedFile:
    path: Path
    names: tuple[str, ...]
    review: GameReview
    mistakes: tuple[WordedMistake, ...]


@dataclass
class BotTotals:
    name: str
    games: int = 0
    mistakes: int = 0
    cost: float = 0.0


@dataclass
class Summary:
    games: list[ReviewedFile] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)
    """The files that could not be reviewed, each with the reason."""

    @property
    def decisions(self) -> int:
        return sum(game.review.decisions for game in self.games)

    @property
    def headline(self) -> str:
        mistakes = counted(sum(len(game.mistakes) for game in self.games), "mistake")
        decisions, games = counted(self.decisions, "decision"), counted(len(self.games), "game")
        return f"{mistakes} in {decisions} of {games}."

    def costliest(self, count: int) -> list[tuple[ReviewedFile, WordedMistake]]:
        found = [(game, words) for game in self.games for words in game.mistakes]
        return sorted(found, key=lambda pair: -pair[1].mistake.cost)[:count]

    def by_bot(self) -> list[BotTotals]:
        """The bot that loses least in a game comes first."""
        totals: dict[str, BotTotals] = {}
        for game in self.games:
            for seat in game.review.seats:
                own = totals.setdefault(game.names[seat], BotTotals(game.names[seat]))
                costs = [mistake.cost for mistake in game.review.mistakes if mistake.seat == seat]
                own.games += 1
                own.mistakes += len(costs)
                own.cost += sum(costs)
        return sorted(totals.values(), key=lambda own: own.cost / own.games)

    def as_json(self, top: int) -> dict[str, Any]:
        return {
            "games": len(self.games),
            "decisions": self.decisions,
            "mistakes": [
                {"file": str(game.path)} | words.as_json() for game, words in self.costliest(top)
            ],
            "bots": [vars(own) | {"cost": round(own.cost, DIGITS)} for own in self.by_bot()],
            "skipped": [{"file": str(file), "error": why} for file, why in self.skipped.items()],
        }
