"""A run whose matches are played side by side, and which can be resumed."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace

from ryzykanci_referee.bots.build.cache import UserCache
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import HostFault
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.executors.factory import open_executor
from ryzykanci_referee.runs.options import RunOptions, chosen_jobs, ready_to_play
from ryzykanci_referee.runs.reporter import Reporter
from ryzykanci_referee.runs.results_file import journal_beside
from ryzykanci_referee.runs.resume import store
from ryzykanci_referee.runs.resume.journal import Journal
from ryzykanci_referee.runs.resume.plan import Plan
from ryzykanci_referee.runs.resume.sources import source_digests
from ryzykanci_referee.runs.run import OnProgress, Run, ShouldStop
from ryzykanci_referee.runs.tally import Tally
from ryzykanci_referee.text import counted, one_line


class ParallelRun(Run, ABC):
    command: str

    def __init__(
        self,
        programs: Sequence[Program],
        flags: dict[str, object],
        tally: Tally,
        most_games: int,
        options: RunOptions,
        reporter: Reporter,
    ) -> None:
        """`flags` are the command's own, if a resumed run must repeat them."""
        super().__init__(options, tally, most_games)
        self._sources, self._reporter = programs, reporter
        self.bots = {program.name: program for program in programs}
        self._jobs = chosen_jobs(options.jobs, reporter)
        self.games_played = 0
        plan = self._plan(flags)
        if options.resume:
            self.journal = store.find_journal(plan, programs, options.results, reporter.warn)
            self.seed, self.seconds = int(self.journal.plan.seed or 0), self.journal.earlier_seconds
        else:
            path = store.new_path(self.command, options.results)
            self.journal = Journal(path, replace(plan, seed=str(self.seed)), reporter.warn)
        own = options.results and self.journal.path == journal_beside(options.results)
        self._check_results(resumed=options.resume and bool(own))
        self.programs = ready_to_play(programs, options, reporter)

    @property
    def can_resume(self) -> bool:
        return self.journal.is_writable

    def play(
        self, should_stop: ShouldStop = lambda: False, on_progress: OnProgress = lambda games: None
    ) -> None:
        """If it is stopped, or the host fails, the tally still holds the finished games."""
        journal, options = self.journal, self.options
        with store.locked(journal.path), ExitStack() as workers:
            executor = workers.enter_context(
                open_executor(self._jobs, options.scheduler, UserCache(), self._reporter.remark)
            )

            def count_games() -> None:
                self.games_played = journal.earlier_games + executor.games_played
                on_progress(self.games_played)

            with self._writing(), self._timed():
                self._begin(executor)
                try:
                    self._play(executor, should_stop, count_games)
                except HostFault as fault:
                    self.failure = fault
                workers.close()
                self.games_played = journal.earlier_games + executor.games_played
                self.tally.add_logs(executor.late_logs)

    @abstractmethod
    def _description(self) -> str: ...

    @abstractmethod
    def _play(
        self, executor: Executor, should_stop: ShouldStop, on_progress: Callable[[], None]
    ) -> None: ...

    def _begin(self, executor: Executor) -> None:
        journal, remark = self.journal, self._reporter.remark
        remark(f"{self._description()}, {counted(executor.jobs, 'job')}")
        if self.options.resume:
            remark(f"Resuming after {counted(journal.earlier_games, 'game')}")
        else:
            journal.plan.files = source_digests(self._sources)
            journal.create()
        journal.start_clock()

    def _plan(self, flags: dict[str, object]) -> Plan:
        options = self.options
        deck = hashlib.sha256(repr(self.game_settings.cards).encode()).hexdigest()[:8]
        shared = {
            "--move-ms": options.move_ms,
            "--reserve-ms": options.reserve_ms,
            "--deck": f"a deck with the checksum {deck}" if options.deck else "",
            "--sandbox": "given" if options.sandbox else "",
            "--replays": one_line(os.path.abspath(options.replays)) if options.replays else "",
        }
        return Plan(
            self.command,
            [program.name for program in self._sources],
            {flag: str(value) for flag, value in (flags | shared).items()},
            None if options.seed is None else str(self.seed),
        )
