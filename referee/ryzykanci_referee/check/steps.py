"""Whether a bot is fit to play, step by step. It stops at the first step that fails."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import get_args

from ryzykanci import Event, Fault, Move
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.bots.process.temp_dirs import scratch_folder
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.check.diagnosis import Evidence, advice
from ryzykanci_referee.check.diagnosis.files import WHERE_TO_WRITE
from ryzykanci_referee.check.result import Step
from ryzykanci_referee.check.trial import Overdue, Trial
from ryzykanci_referee.check.upload import inspection
from ryzykanci_referee.check.upload.rehearsal import Rehearsal
from ryzykanci_referee.check.upload.terms import Terms
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.match.connection import EXIT_SECONDS
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.match.wire.answers import BotFault, Mistake
from ryzykanci_referee.text import some_of

_MANY_GAMES, _MANY_SLOW_GAMES, _SLOW = 16, 4, 0.01
_KINDS = get_args(Move)


class Check:
    """`find` reads the bot's manifest, and `build` returns it ready to run.

    With `terms`, the bot is not an upload yet, and is also tested for what that would change.
    """

    def __init__(
        self,
        find: Callable[[], Program],
        build: Callable[[Program], Program],
        game_settings: GameSettings,
        memory_mb: int = Limits.memory_mb,
        should_stop: Callable[[], bool] = lambda: False,
        terms: Terms | None = None,
    ) -> None:
        self._find, self._build, self._game_settings = find, build, game_settings
        self._memory_mb, self._should_stop = memory_mb, should_stop
        self._terms = terms
        self._rehearsal: Rehearsal | None = None

    def steps(self) -> Iterator[Step]:
        with ExitStack() as stack:
            for step in self._all_steps(stack):
                yield step
                if step.outcome == "failed":
                    return

    def _all_steps(self, stack: ExitStack) -> Iterator[Step]:
        try:
            self._found = program = self._find()
        except BadInput as error:
            yield Step("manifest", "failed", str(error))
            return
        yield Step("manifest", "ok", f"{program.name} runs as: {' '.join(program.run)}")
        rehearse = None
        if self._terms and (sources := program.file or program.folder):
            try:
                upload = pack(sources, self._terms.limits)
                packages = inspection.requirements(upload, self._terms)
                yield from inspection.inspect(program, upload, self._terms)
            except Failed as error:
                yield Step(inspection.STEP, "failed", str(error))
                return
            rehearse = partial(Rehearsal, upload=upload, packages=packages, terms=self._terms)
        try:
            program = self._build(program)
        except Failed as error:
            yield Step("build", "failed", str(error))
            return
        yield Step("build", "ok", program.build or "nothing to build")
        if rehearse and not program.sandbox:
            self._rehearsal = rehearse(program, scratch=stack.enter_context(scratch_folder()))
            program = self._rehearsal.program
        self._trial = Trial(program, self._game_settings, self._should_stop)
        stack.callback(self._trial.close)
        yield from self._running()

    def _running(self) -> Iterator[Step]:
        yield from self._start()
        for name, attempt, fix in (
            ("decisions", self._each_kind, ""),
            ("seats", self._each_seat, "A bot may get any seat, at a table of any size."),
            ("many games", self._many_games, "Keep state for each game, or set max_games to 1."),
            ("restart", self._restart, "A new process may take over a game in any round."),
            ("clock", self._clock, ""),
            ("memory", self._memory, ""),
            ("exit", self._exit, ""),
            ("same moves", self._same_moves, ""),
            (inspection.STEP, self._own_folder, ""),
        ):
            try:
                found = attempt()  # A step, only the detail of one that is ok, or nothing to say.
                if found:
                    yield found if isinstance(found, Step) else Step(name, "ok", found)
            except Overdue as fault:
                yield self._failure("clock", fault, self._think_less())
            except Mistake as fault:
                yield self._failure(name, fault, fault.hint)
            except BotFault as fault:
                trial = self._trial
                # A lines bot has no Hello, so it may fail to start only after its first line.
                died_at_start = (
                    fault.fault is Fault.CRASH and trial.log.written and not trial.seconds
                )
                yield self._failure(
                    name, fault, "" if died_at_start else f"{fault.hint} {fix}".strip()
                )

    def _failure(self, name: str, fault: BotFault, fix: str) -> Step:
        """A cause that the bot's log or files show replaces `fix`."""
        trial = self._trial
        asked = f"Asked about {trial.asking}:\n" if trial.asking else ""
        detail, log = self._as_at_home(fault.detail), self._as_at_home(trial.log.excerpt())
        ran, rehearsal = trial.program, self._rehearsal
        evidence = Evidence(
            self._found if self._found.folder else ran,
            fault.fault,
            detail,
            log,
            uploaded=bool(ran.digest or (rehearsal and rehearsal.is_a_copy)),
            sandboxed=bool(ran.sandbox),
        )
        fix = advice(evidence) or fix
        repeats = fault.fault is Fault.ERROR and log in detail
        return Step(name, "failed", asked + detail, fix, "" if repeats else log)

    def _as_at_home(self, text: str) -> str:
        """With the author's own folder in place of its temporary copy."""
        if self._rehearsal is None:
            return text
        return self._rehearsal.without_traces(text)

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
            else:
                yield self._failure("start", fault, fault.hint)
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

    def _each_seat(self) -> str:
        trial, is_slow = self._trial, self._is_slow()
        for seat_count in range(MIN_SEATS, MAX_SEATS + 1):
            for seat in reversed(range(seat_count)):
                trial.connection.messenger.seat = seat
                game = trial.new_game(seat_count, 100 + seat_count - 1 - seat)
                if is_slow and seat < seat_count - 1:
                    trial.play_first_round(game)
                else:
                    trial.play([game])
        return f"played in every seat, at tables of {MIN_SEATS} to {MAX_SEATS}"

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
            fix = f"When {stream} ends, exit with status 0. Stop any threads first."
            return Step("exit", "failed", detail, fix, self._as_at_home(self._trial.log.tail()))
        return f"status 0 when {stream} ended"

    def _same_moves(self) -> str | Step:
        alone = self._one_game(others=0)
        others = int(self._trial.max_games > 1 and not self._is_slow())
        if self._one_game(others) == alone:
            return "one seed gave the same game twice"
        if others and self._one_game(others=0) == alone:
            fix = "Keep each game's state and random generator apart, or set max_games to 1."
            return Step("same moves", "warning", "it played a game differently beside another", fix)
        fix = (
            "That is allowed, but its games cannot be repeated. Use the seeded random "
            "generator, and limit any search by a count instead of the clock."
        )
        return Step("same moves", "warning", "one seed gave two different games", fix)

    def _one_game(self, others: int) -> Sequence[Event]:
        """Always the same deal, played by a new process together with that many others."""
        self._trial.start()
        games = [self._trial.new_game(4, 400 + deal) for deal in range(1 + others)]
        self._trial.play(games)
        return games[0].state.events

    def _own_folder(self) -> Step | None:
        rehearsal, trial = self._rehearsal, self._trial
        if not (rehearsal and self._terms and self._terms.sandboxed):
            return None
        if not (changed := rehearsal.take_changes()):
            return None
        if not rehearsal.is_a_copy:  # An editor may have saved them. Only the bot does it again.
            trial.start()
            rehearsal.take_changes()
            trial.start()
            trial.play([trial.new_game(4, 500)])
            if not (again := rehearsal.take_changes()):
                detail = f"{some_of(changed)} changed while the bot ran."
                return Step(inspection.STEP, "warning", detail, WHERE_TO_WRITE)
            changed = again
        detail = f"The bot wrote in its own folder: {some_of(changed)}."
        return Step(inspection.STEP, "failed", detail, WHERE_TO_WRITE)
