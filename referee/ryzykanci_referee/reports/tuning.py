"""The report of `tune`."""

from dataclasses import dataclass
from statistics import fmean

from ryzykanci_referee.reports.page import Axis, render
from ryzykanci_referee.runs.compare.design import By
from ryzykanci_referee.runs.compare.search import Values
from ryzykanci_referee.runs.compare.tuning import Tuning
from ryzykanci_referee.runs.compare.wording import MEASURES, SCALES, difference_words


@dataclass(frozen=True)
class _Candidate:
    generation: int
    values: Values
    result: float
    """Above its generation's mean, which takes out the luck of their deals and their seat."""


def tuning_page(run: Tuning) -> str:
    generations, duel = run.search.generations, run.duel
    candidates = [
        _Candidate(number, values, SCALES[run.by] * (result - fmean(generation.results)))
        for number, generation in enumerate(generations, 1)
        for values, result in zip(generation.candidates, generation.results, strict=True)
    ]
    tests = {By.WINS: duel.wins_test, duel.by: duel.test} if duel else {}
    return render(
        "tuning.html",
        run,
        candidates=candidates,
        path=[run.search.defaults, *(generation.best for generation in generations)],
        measure=MEASURES[run.by],
        differences={MEASURES[by]: difference_words(test, by) for by, test in tests.items()},
        time=Axis.around([0, run.generations]),
        results=Axis.around(candidate.result for candidate in candidates),
        ranges={name: Axis.around([p.min, p.max]) for name, p in run.parameters.items()},
    )
