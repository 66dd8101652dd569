"""The ladder, playing in a thread behind the site."""

import threading
from collections.abc import Callable
from contextlib import suppress

from ryzykanci_referee.bots.sandbox.inventory import Available, available
from ryzykanci_referee.errors import HostFault
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.play.matches import NoLongerBuilds
from ryzykanci_referee.ladder.play.reports import Report, cause_of, never_raising
from ryzykanci_referee.ladder.play.reviews.reviewer import Reviewer
from ryzykanci_referee.ladder.play.runner import Runner
from ryzykanci_referee.ladder.play.site_planner import SitePlanner, stop_finals
from ryzykanci_referee.ladder.results.privacy import finish_erasing

_REST_SECONDS = 10


class LadderService:
    """Hold `ladder.running()` around it."""

    def __init__(
        self,
        ladder: Ladder,
        new_executor: Callable[[], Executor],
        jobs: int,
        report: Report,
    ) -> None:
        self.jobs, self.report = jobs, never_raising(report)
        with new_executor() as executor:
            self.match_jobs = executor.jobs
        """Matches at once, for estimating how long the finals take."""
        self.planner = SitePlanner(ladder, self.match_jobs, self.report)
        self.reviewer = Reviewer(ladder, self.report)
        self.available: Available | None = None
        """The sandbox's toolchains. None until they are listed, or if there is no sandbox."""
        self._ladder, self._new_executor = ladder, new_executor
        self._started, self._stop = threading.Event(), threading.Event()
        self._runner: Runner | None = None
        self._threads = [
            threading.Thread(target=job) for job in (self._play, self._list_toolchains)
        ]

    @property
    def healthy(self) -> bool:
        runner = self._runner
        return runner is not None and runner.alive and not runner.paused

    @property
    def state(self) -> str:
        """Why it is not playing the ladder at full speed, if it is not. For admins."""
        runner = self._runner
        if runner is None:
            return "The ladder is starting. See the server's log."
        return runner.state if runner.alive else "The ladder is stuck. See the server's log."

    def __enter__(self) -> "LadderService":
        for thread in self._threads:
            thread.start()
        self._started.wait()  # So that /healthz is right from the first request.
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _play(self) -> None:
        """Nobody is watching, so whatever stops the ladder, it is started again."""
        while not self._stop.is_set():
            try:
                finish_erasing(self._ladder)
                self._run()
            except Exception as error:
                self._runner = None
                self._started.set()
                cause = cause_of(error)
                self.report(f"The ladder stopped, and starts again in {_REST_SECONDS} s. {cause}")
                self._stop.wait(_REST_SECONDS)

    def _run(self) -> None:
        try:
            with self._new_executor() as executor:
                self._runner = Runner(
                    self._ladder,
                    self.planner,
                    executor,
                    self.jobs,
                    self.report,
                    self._stop.is_set,
                    reviewer=self.reviewer,
                )
                self._started.set()
                self._runner.run()
        except NoLongerBuilds as error:
            with self._ladder.writing() as session:
                stop_finals(session, str(error))
            raise

    def _list_toolchains(self) -> None:
        if sandbox := self._ladder.sandbox:
            with suppress(HostFault):  # The ladder reports a sandbox that fails.
                self.available = available(sandbox)
