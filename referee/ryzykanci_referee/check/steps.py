"""Whether a bot is fit to play, step by step. It stops at the first step that fails."""

import re
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from ryzykanci import Fault, Move
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci_referee.bots.build.hints import toolchain_hint
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.build_record import NOT_SOURCES
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.check.trial import Overdue, Trial
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.match.connection import EXIT_SECONDS
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.match.wire.answers import BotFault

_MANY_GAMES, _MANY_SLOW_GAMES, _SLOW = 16, 4, 0.01
_KINDS = get_args(Move)


@dataclass(frozen=True)
class Step:
    name: str
    outcome: Literal["ok", "warning", "failed"]
    detail: str
    mend: str = ""
    """How to fix it. The name is a key of `check --json`."""
    log: str = ""

    def __str__(self) -> str:
        log = f"The end of its log:\n{self.log}" if self.log else ""
        parts = [f"{self.outcome:8}{self.name:12}{self.detail}", self.mend, log]
        return "\n".join(filter(None, parts)).replace("\n", "\n" + " " * 20)


def _manifest_step(program: Program) -> Step:
    if program.folder and not program.build:
        used = set(re.split(r"[/\\ :;=]", " ".join(program.run)))
        used |= set() if program.runs_python else {"node_modules"}
        for name in sorted(NOT_SOURCES & used):
            if (program.folder / name).exists():
                detail = f"it needs {name}/, which is left out of an upload"
                return Step("manifest", "warning", detail, "Add a `build` that makes it.")
    return Step("manifest", "ok", f"{program.name} runs as: {' '.join(program.run)}")


class Check:
    """`find` reads the bot's manifest, and `build` returns it ready to run."""

    def __init__(
        self,
        find: Callable[[], Program],
        build: Callable[[Program], Program],
        game_settings: GameSettings,
        memory_mb: int = Limits.memory_mb,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        self._find, self._build, self._game_settings = find, build, game_settings
        self._memory_mb, self._should_stop = memory_mb, should_stop

    def steps(self) -> Iterator[Step]:
        try:
            program = self._find()
        except BadInput as error:
            yield Step("manifest", "failed", str(error))
            return
        yield _manifest_step(program)
        try:
            program = self._build(program)
        except Failed as error:
            yield Step("build", "failed", str(error))
            return
        yield Step("build", "ok", program.build or "nothing to build")
        self._trial = Trial(program, self._game_settings, self._should_stop)
        try:
            for step in self._running():
                yield step
                if step.outcome == "failed":
                    return
        finally:
            self._trial.close()

    def _running(self) -> Iterator[Step]:
        yield from self._start()
        for name, attempt, fix in (
            ("decisions", self._each_kind, ""),
            ("seats", self._each_seat_count, "Take the table's size and your seat from the game."),
            ("many games", self._many_games, "Keep state for each game, or set max_games to 1."),
            ("restart", self._restart, "A new process may take over a game in any round."),
            ("clock", self._clock, ""),
            ("memory", self._memory, ""),
            ("exit", self._exit, ""),
            ("same moves", self._same_moves, ""),
        ):
            try:
                found = attempt()  # A step, or only the detail of one that is ok.
                yield found if isinstance(found, Step) else Step(name, "ok", found)
            except Overdue as fault:
                yield self._failure("clock", fault, self._think_less())
            except BotFault as fault:
                yield self._failure(name, fault, f"{fault.hint} {fix}".strip())

    def _failure(self, name: str, fault: BotFault, fix: str) -> Step:
        asked = f"Asked about {self._trial.asking}:\n" if self._trial.asking else ""
        log = self._trial.log.tail()
        return Step(name, "failed", asked + fault.detail, fix, "" if log in fault.detail else log)

    def _start(self) -> Iterator[Step]:
        trial = self._trial
        try:
            trial.start()
        except BotFault as fault:
            if fault.fault is not Fault.NO_START:
                yield self._failure("start", fault, fault.hint)
            elif trial.connection.has_called:
                yield Step("start", "ok", "it called Play")
                fix = "Begin with a BotMessage whose hello.token is the value of RYZYKANCI_TOKEN."
                yield self._failure("hello", fault, fix)
            elif trial.program.protocol == "lines":
                hint = toolchain_hint(trial.program, trial.log)
                yield self._failure("start", fault, hint or fault.hint)
            else:
                fix = (
                    "`run` must start a program that connects to RYZYKANCI_ADDRESS and calls Play."
                )
                if trial.program.runs_python:
                    fix += " With the SDK, end the file with run(YourBot)."
                hint = toolchain_hint(trial.program, trial.log)
                yield self._failure("start", fault, hint or fix)
        else:
            yield Step("start", "ok", f"ready in {trial.connection.last_seconds:.2f} s")
            yield Step("hello", "ok", f"max_games {trial.max_games}")

    @property
    def _on_lines(self) -> bool:
        return self._trial.program.protocol == "lines"

    def _is_slow(self) -> bool:
        return statistics.median(self._trial.seconds) > _SLOW

    def _each_kind(self) -> str:
        for deal in range(_MANY_GAMES):
            self._trial.play([self._trial.new_game(4, deal)])
            missing = [kind.__name__ for kind in _KINDS if kind not in self._trial.kinds]
            if not missing:
                return f"all {len(_KINDS)} kinds answered"
            if deal + 1 >= _MANY_SLOW_GAMES and self._is_slow():
                break
        return f"answered, though its play never led to {', '.join(missing)}"

    def _each_seat_count(self) -> str:
        for seat_count in range(MIN_SEATS, MAX_SEATS + 1):
            self._trial.connection.messenger.seat = seat_count - 1
            self._trial.play([self._trial.new_game(seat_count, 100)])
        self._trial.connection.messenger.seat = 0
        return f"played at tables of {MIN_SEATS} to {MAX_SEATS}"

    def _many_games(self) -> str:
        count = min(self._trial.max_games, _MANY_SLOW_GAMES if self._is_slow() else _MANY_GAMES)
        if count == 1:
            return "it takes one game at a time; a higher max_games would be much faster"
        self._trial.play([self._trial.new_game(4, 200 + deal) for deal in range(count)])
        return f"played {count} at once"

    def _restart(self) -> str:
        game = self._trial.new_game(4, 300)
        self._trial.play([game], until=lambda game: game.state.round > 1)
        self._trial.start()
        self._trial.play([game])
        return "a new process took over a game in round 2"

    def _think_less(self) -> str:
        start = "you read the first line" if self._on_lines else "the Hello"
        return (
            f"Keep each decision under {self._game_settings.clock.move_ms} ms. "
            f"Check the time left, and do slow set-up before {start}."
        )

    def _clock(self) -> str | Step:
        ms = [1000 * seconds for seconds in self._trial.seconds]
        clock = self._game_settings.clock
        figures = (
            f"median {statistics.median(ms):.1f} ms, worst {max(ms):.1f} ms, "
            f"of {clock.move_ms} ms and a reserve of {clock.reserve_ms:,}"
        )
        if statistics.fmean(ms) > clock.move_ms:
            detail = f"{figures}. In a longer run the reserve would run out."
            return Step("clock", "failed", detail, self._think_less())
        return figures

    def _memory(self) -> str | Step:
        figures = f"{self._trial.peak_bytes / 2**20:.0f} MB at most, of {self._memory_mb}"
        if self._trial.peak_bytes > self._memory_mb * 2**20:
            fix = "Free each game's state when it ends, cap your caches, or lower max_games."
            return Step("memory", "failed", figures, fix)
        return figures

    def _exit(self) -> str | Step:
        connection = self._trial.connection
        connection.check_quiet()
        connection.end()
        assert connection.process is not None
        connection.await_exit(EXIT_SECONDS + self._game_settings.clock.reserve_ms / 1000)
        stream = "the input" if self._on_lines else "the stream"
        detail = f"After {stream} ended, it {connection.process.how_it_ended()}."
        if connection.process.status != 0:
            fix = f"When {stream} ends, stop your threads and exit with status 0."
            return Step("exit", "failed", detail, fix, self._trial.log.tail())
        return f"status 0 when {stream} ended"

    def _same_moves(self) -> str | Step:
        moves = []
        for _ in range(2):
            self._trial.start()
            moves.append(self._trial.play([self._trial.new_game(4, 400)]))
        if moves[0] != moves[1]:
            fix = (
                "That is allowed, but its games cannot be repeated. Use the seeded random "
                "generator, and limit any search by a count instead of the clock."
            )
            return Step("same moves", "warning", "one seed gave two different games", fix)
        return "one seed gave the same game twice"
