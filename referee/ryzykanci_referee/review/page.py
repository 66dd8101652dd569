"""A review as the viewer reads it."""

from typing import Any

from ryzykanci.rules.replay import Replay
from ryzykanci_referee.replays.viewer.steps import step_numbers
from ryzykanci_referee.review.model import GameReview
from ryzykanci_referee.review.wording import COST_LEGEND, worded


def for_viewer(review: GameReview, replay: Replay, seat: int | None = None) -> dict[str, Any]:
    """JSON for the key "review" of a story. With a `seat`, only what that seat could know.

    Each point of a chart is a step, followed by each seat's chance to win.
    """
    steps = step_numbers(replay.events)
    return {
        "seats": review.seats,
        "legend": COST_LEGEND,
        "charts": [
            {"seat": chart.viewer, "points": [[steps[c.event], *c.wins] for c in chart.chances]}
            for chart in review.charts
            if seat in (None, chart.viewer)
        ],
        "mistakes": [
            {
                "step": words.step,
                "seat": words.mistake.seat,
                "round": words.round,
                "played": words.played,
                "better": words.better,
                "cost": words.cost,
                "effect": words.effect,
            }
            for words in worded(review, replay)
            if seat in (None, words.mistake.seat)
        ],
    }
