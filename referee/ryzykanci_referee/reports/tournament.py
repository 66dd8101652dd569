"""The report of `tournament`."""

from collections import Counter
from itertools import accumulate

from ryzykanci_referee.rating.intervals import rate_interval
from ryzykanci_referee.reports.page import Axis, render
from ryzykanci_referee.runs.tournament import Tournament

_SKILL_SIGMAS = 2
_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


def tournament_page(run: Tournament) -> str:
    standings = run.tally.standings.table()
    skills = [
        [s.rating.mu + n * _SKILL_SIGMAS * s.rating.sigma for n in (-1, 0, 1)] for s in standings
    ]
    wins = []
    for standing in standings:
        low, high = rate_interval(standing.wins, standing.games)
        wins.append([100 * low, 100 * standing.wins / max(1, standing.games), 100 * high])
    scores = [_quantiles(run.tally.scores[standing.name]) for standing in standings]
    plots = {
        name: (rows, Axis.around(value for row in rows for value in row))
        for name, rows in {"skills": skills, "wins": wins, "scores": scores}.items()
    }
    return render("tournament.html", run, standings=standings, **plots)


def _quantiles(scores: Counter[int]) -> list[float]:
    ordered = sorted(scores)
    at_most = list(zip(ordered, accumulate(scores[score] for score in ordered), strict=True))
    return [
        next((score for score, games in at_most if games >= share * scores.total()), 0)
        for share in _QUANTILES
    ]
