"""A seat whose process comes from a pool, and goes back to it.

Reuse never costs a game. If a reused process fails, a new one is sent the leg's messages so far,
and then the message that failed. The same goes for a process that an idle one may have obstructed.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ryzykanci.v1.referee_pb2 import Answer
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.match.connection import Connection, Question
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.pool import Deals, Kept, Pool, Role
from ryzykanci_referee.match.seat import BotSeat
from ryzykanci_referee.match.wire.answers import BotFault, fault_in

_History = list[tuple[Question, list[int | None]]]
_REPLACED = (
    b"\n[This failure may come from keeping processes between legs. A new one takes over.]\n"
)


class PooledSeat(BotSeat):
    def __init__(
        self, role: Role, deals: Deals, pool: Pool, log: Log, should_stop: Callable[[], bool]
    ) -> None:
        super().__init__(role.program, role.seat, role.game_settings.clock, log, should_stop)
        self._role, self._deals, self._pool = role, deals, pool
        self._reused: Kept | None = None
        self._obstructed = False
        self._history: _History = []
        """This leg's messages so far, with the moves that were chosen."""

    @property
    def _has_second_chance(self) -> bool:
        return self._reused is not None or self._obstructed

    def start(self) -> None:
        self._reused = self._pool.take(self._role, self._deals, self._log)
        self._obstructed = self._pool.may_obstruct(self._role.program)
        if self._reused:
            self._connection = self._reused.connection
            self._connection.resume(self._should_stop)
        else:
            super().start()

    def await_ready(self) -> None:
        if self._connection and self._has_second_chance:
            with suppress(BotFault):
                if not self._reused:
                    self._connection.await_hello(self._clock.start_seconds)
                self.max_games = self._connection.max_games
                return
            self._use_second_chance()
        super().await_ready()

    def _check_quiet(self, connection: Connection) -> None:
        if not self._has_second_chance:  # Otherwise `_ask` does it.
            connection.check_quiet()

    def _ask(self, connection: Connection, games: Sequence[Game]) -> list[Answer | None]:
        if not self._has_second_chance:
            return connection.ask(games)
        question = connection.question(games)
        reserve_ms = connection.reserve.ms
        with suppress(BotFault):
            connection.check_quiet()
            answers = connection.exchange(question)
            pairs = zip(answers, games, strict=True)
            if not any(fault_in(answer, game.state.legal_moves) for answer, game in pairs):
                self._history.append((question, _moves(answers)))
                return answers
        self._use_second_chance()
        new = self._replace()
        if self._catches_up(new):
            new.messenger, new.reserve.ms = connection.messenger, reserve_ms
            return new.exchange(question)
        new = self._replace()  # It plays differently each time, so it gets the games as they are.
        new.reserve.ms = reserve_ms
        return new.ask(games)

    def _use_second_chance(self) -> None:
        self.close()
        if self._obstructed:
            self._pool.evict(self._role.program, for_good=not self._reused)
        self._reused, self._obstructed = None, False
        self._log.write(_REPLACED)

    def _replace(self) -> Connection:
        self.close()
        connection = self._connect()
        connection.await_hello(self._clock.start_seconds)
        return connection

    def _catches_up(self, connection: Connection) -> bool:
        """Whether it repeats the moves so far. If so, it plays on as if it had begun the leg."""
        connection.log.target = Log()
        try:
            return all(_moves(connection.exchange(q)) == moves for q, moves in self._history)
        except BotFault:
            return False
        finally:
            connection.log.target = self._log

    def _release(self, connection: Connection) -> None:
        if self._faults_seen:
            super()._release(connection)
        else:
            self._pool.keep(self._reused or Kept(self._role, connection), self._deals)
            self._connection = None


def _moves(answers: Sequence[Answer | None]) -> list[int | None]:
    return [a.move_index if a and a.HasField("move_index") else None for a in answers]
