"""The run of `tune`: a search, and then a comparison of its answer with the defaults."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from statistics import fmean
from typing import Any

from ryzykanci.rules.chance import derive
from ryzykanci_referee.bots.packaging.parameter_table import EXAMPLE
from ryzykanci_referee.bots.parameters import Parameter
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.match.game import Record
from ryzykanci_referee.match.match import Match, MatchResult
from ryzykanci_referee.rating.sequential import Standard, Verdict
from ryzykanci_referee.runs.compare.design import NEW, OLD, By, Design, leads
from ryzykanci_referee.runs.compare.duel import Duel
from ryzykanci_referee.runs.compare.search import (
    Search,
    Values,
    population_size,
    require_optimiser,
)
from ryzykanci_referee.runs.naming import find_bot, named_apart, values_text
from ryzykanci_referee.runs.options import RunOptions, check_seats
from ryzykanci_referee.runs.parallel import ParallelRun
from ryzykanci_referee.runs.reporter import Reporter
from ryzykanci_referee.runs.run import ShouldStop
from ryzykanci_referee.runs.tally import Tally
from ryzykanci_referee.text import counted

USUAL_GAMES = 20_000
_SEARCH_SHARE = 0.8
_DEALS_PER_GENERATION = 12
"""With n generations, a candidate plays about n times this many deals."""
_MOST_DEALS = 4096
_NEAR_END = 0.05
_SMALLEST_GAINS = {By.WINS: 0.7, By.SCORE: 9}
"""Divided by the square root of the deals: about the smallest gain that so many can show."""


class Tuning(ParallelRun):
    """Its programs are the candidate, the bot with its defaults, and the field."""

    command = "tune"

    def __init__(
        self,
        bot: str,
        against: Sequence[str],
        seats: int,
        games: int,
        by: By,
        options: RunOptions,
        reporter: Reporter,
    ) -> None:
        check_seats(seats)
        self.bot, self.seats, self.by = find_bot(bot), seats, by
        self.parameters = _tunable(self.bot)
        require_optimiser()
        self._design = Design.of(seats, len(against))
        size = population_size(len(self.parameters))
        least = math.ceil(max(size / _SEARCH_SHARE, self._design.games / (1 - _SEARCH_SHARE)))
        if games < least:
            raise BadInput(f"--games must be at least {least} here. {USUAL_GAMES:,} is usual.")
        each = int(_SEARCH_SHARE * games / size)
        balanced = round(math.sqrt(each / _DEALS_PER_GENERATION))
        self.generations = max(balanced, math.ceil(each / _MOST_DEALS))
        self.deals = each // self.generations
        """For each candidate."""

        candidate = replace(self.bot, name=f"{self.bot.name} (tuned)")
        programs = named_apart([candidate, self.bot, *map(find_bot, against)])
        self._names = [program.name for program in programs]
        flags: dict[str, object] = {"--seats": seats, "--games": games, "--by": by}
        super().__init__(programs, flags, Tally(self._names), games, options, reporter)
        for program in programs[1:]:
            if program.variables.get("PLAYOUTS") == "0":
                reporter.warn(
                    f"{program.name} has PLAYOUTS=0, so it uses its whole clock, and this may take "
                    "days. Give it a fixed effort: put :PLAYOUTS=100 after its name."
                )
        self.search = Search(self.parameters, derive(self.seed, "search"))
        self.duel: Duel | None = None
        """The last comparison, once it has begun."""
        self.is_finished = False

    @property
    def is_gain(self) -> bool:
        return self.duel is not None and self.duel.test.verdict is Verdict.BETTER

    @property
    def may_be_gain(self) -> bool:
        """The search's answer was ahead when the games ran out."""
        test = self.duel.test if self.duel and self.is_finished else None
        return test is not None and test.verdict is Verdict.UNDECIDED and test.mean > 0

    @property
    def best(self) -> Values:
        """The search's answer if it beat the defaults on fresh deals, and else the defaults."""
        return self.search.best if self.is_gain else self.search.defaults

    @property
    def conclusion(self) -> str:
        if self.is_gain:
            return "The values that were found are better than the defaults."
        if not self.is_finished:
            return "It was stopped early, so nothing is shown to be better than the defaults."
        if self.duel is None:
            return "No gain: the search came back to the defaults."
        if self.duel.test.verdict is Verdict.WORSE:
            return "No gain: the values that were found are worse than the defaults."
        return "No gain was shown. If there is a small one, it needs more --games."

    @property
    def hints(self) -> list[str]:
        generations = self.search.generations
        if generations and not self.is_gain and all(len(set(g.results)) == 1 for g in generations):
            return ["All candidates had the same results. Does the bot read its parameters?"]
        return [
            f"{name} is near an end of its range. A wider range may gain more."
            for name, p in self.parameters.items()
            if self.is_gain
            and min(self.best[name] - p.min, p.max - self.best[name]) < _NEAR_END * (p.max - p.min)
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "games": self.tally.games,
            "seconds": self.seconds,
            "seed": str(self.seed),
            "best": self.best,
            "gain": self.is_gain,
            "finished": self.is_finished,
            "defaults": self.search.defaults,
            "found": self.search.best,
            "generations": len(self.search.generations),
            "comparison": self.duel and {"games": self.duel.tally.games} | self.duel.as_json(),
        }

    def _description(self) -> str:
        field = ", ".join(self._names[2:]) or "its defaults"
        size = population_size(len(self.parameters))
        return (
            f"{self.bot.name} against {field}: {counted(self.generations, 'generation')} of "
            f"{size} candidates, {counted(self.deals, 'game')} each"
        )

    def _play(
        self, executor: Executor, should_stop: ShouldStop, on_progress: Callable[[], None]
    ) -> None:
        for generation in range(self.generations):
            results = self._play_generation(generation, executor, should_stop, on_progress)
            if results is None:
                return
            candidate = self.tally.standings.by_key[self._names[NEW]]
            if candidate.forfeits == candidate.games:
                self.failure = Failed(f"{self.bot.name} forfeited every game, so it was not tuned.")
                return
            self.search.tell(results)
            on_progress()
        if self.search.best != self.search.defaults:
            self._compare(executor, should_stop, on_progress)
        self.is_finished = self.is_gain or not should_stop()

    def _compare(
        self, executor: Executor, should_stop: ShouldStop, on_progress: Callable[[], None]
    ) -> None:
        most_deals = (self.most_games - self.tally.games) // self._design.games
        self.duel = duel = Duel(
            [self._candidate(self.search.best), *self.programs[1:]],
            self._design,
            self.by,
            Standard(margin=_SMALLEST_GAINS[self.by] / math.sqrt(most_deals)),
            derive(self.seed, "comparison"),
            self.game_settings,
            Tally(self._names),
            self.journal,
            keeps_worst=False,
        )
        try:
            duel.play(executor, most_deals, should_stop, on_progress)
        finally:
            self.tally.absorb(duel.tally)

    def _play_generation(
        self,
        generation: int,
        executor: Executor,
        should_stop: ShouldStop,
        on_progress: Callable[[], None],
    ) -> list[float] | None:
        """Each candidate's result on the same deals, from the same seat. None if it is stopped."""
        candidates, results = self.search.ask(), {}
        running: dict[Future[MatchResult], tuple[int, str]] = {}
        for index, values in enumerate(candidates):
            key = f"{generation}.{index} {values}"
            if records := self.journal.take(key):
                results[index] = self._count(records, values)
            else:
                running[executor.submit(self._match(generation, index, values))] = index, key
        while running and not should_stop():
            for future in wait(running, 0.1, FIRST_COMPLETED).done:
                (index, key), result = running.pop(future), future.result()
                self.tally.add_logs(result.logs.items())
                results[index] = self._count(result.records, candidates[index])
                self.journal.add(key, result.records)
            on_progress()
        return None if running else [results[index] for index in range(len(candidates))]

    def _match(self, generation: int, index: int, values: Values) -> Match:
        """The seat and the opponents take turns from one generation to the next."""
        if self.programs[2:]:
            seatings = self._design.seatings[::2]
            seating = seatings[generation % len(seatings)]
        else:
            own = generation % self.seats
            seating = tuple(NEW if seat == own else OLD for seat in range(self.seats))
        before = generation * population_size(len(self.parameters)) + index
        return Match(
            programs=(self._candidate(values), *self.programs[1:]),
            seed=derive(self.seed, "deals"),
            deals=self.deals,
            game_settings=self.game_settings,
            first_game=1 + before * self.deals,
            first_deal=generation * self.deals,
            seatings=(seating,),
        )

    def _candidate(self, values: Values) -> Program:
        program = self.programs[NEW]
        texts = {name: str(value) for name, value in values.items()}
        return replace(program, values=program.values | texts)

    def _count(self, records: Sequence[Record], values: Values) -> float:
        seat = records[0].players.index(self._names[NEW])
        used = values_text(values)
        for record in records:
            forfeits = tuple(
                replace(f, detail=f"With {used}: {f.detail}") if f.seat == seat else f
                for f in record.forfeits
            )
            self.tally.count(replace(record, forfeits=forfeits) if forfeits else record)
        if self.by is By.WINS:
            return fmean(record.result.winner == seat for record in records)
        return fmean(leads(record)[seat] for record in records)


def _tunable(bot: Program) -> dict[str, Parameter]:
    ranged = {name: parameter for name, parameter in bot.parameters.items() if parameter.has_range}
    if not ranged:
        where = "its bot.toml" if bot.folder and not bot.file else "a bot.toml, in a folder with it"
        raise BadInput(
            f"{bot.name} has no parameter with a range. "
            f"Put lines like these at the end of {where}:\n[parameters]\n{EXAMPLE}"
        )
    if not (free := {name: ranged[name] for name in ranged if name not in bot.values}):
        raise BadInput(f"{bot.name}: every parameter has a value, so none is left to tune.")
    return free
