"""Mistakes in the game's words."""

from dataclasses import dataclass
from typing import Any

from ryzykanci.rules.replay import Replay
from ryzykanci_referee.replays.narrator import move_words
from ryzykanci_referee.replays.viewer.steps import step_numbers
from ryzykanci_referee.review.model import GameReview, Mistake
from ryzykanci_referee.text import one_line

COST_LEGEND = (
    "A cost is the chance to win that a move lost, in percentage points, plus 1 for each point of "
    "lead over the other seats that it lost. ± is two standard errors."
)


@dataclass(frozen=True)
class WordedMistake:
    mistake: Mistake
    bot: str
    round: int
    step: int
    """The viewer's step that shows the move."""
    played: str
    better: str

    @property
    def cost(self) -> str:
        return f"{100 * self.mistake.cost:.1f} ± {200 * self.mistake.error:.1f}"

    @property
    def effect(self) -> str:
        mistake = self.mistake
        lead = f"{abs(mistake.points):.1f} points {'higher' if mistake.points >= 0 else 'lower'}"
        return (
            f"{mistake.win_better:.0%} to win instead of {mistake.win_played:.0%}, "
            f"and a lead {lead}"
        )

    def as_json(self) -> dict[str, Any]:
        moves = {"played": self.played, "better": self.better}
        where = {"bot": self.bot, "round": self.round, "step": self.step}
        return vars(self.mistake) | moves | where


def worded(review: GameReview, replay: Replay) -> list[WordedMistake]:
    """The costliest first."""
    names, steps = [one_line(name) for name in replay.players], step_numbers(replay.events)
    mistakes = {mistake.event: mistake for mistake in review.mistakes}
    found = {}
    for state, _ in replay.follow():
        if m := mistakes.get(len(state.events)):
            played, better = (move_words(move, state, names) for move in (m.played, m.better))
            if played == better:  # They differ only in which of two equal cards they take.
                played, better = str(m.played), str(m.better)
            found[m] = WordedMistake(m, names[m.seat], state.round, steps[m.event], played, better)
    return [found[mistake] for mistake in review.mistakes]
