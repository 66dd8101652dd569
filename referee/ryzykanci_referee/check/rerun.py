"""A recorded game again, from one seat."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ryzykanci import Forfeited, Move, Moved, State
from ryzykanci.rules.replay import Replay
from ryzykanci.v1.referee_pb2 import RefereeMessage
from ryzykanci_referee.match.clock import Clock, Reserve
from ryzykanci_referee.match.connection import Connection
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.messenger import Messenger
from ryzykanci_referee.match.wire.answers import BotFault, fault_in


@dataclass(frozen=True)
class Choice:
    """One decision, then and now."""

    state: State
    recorded: Moved | Forfeited
    now: Move | BotFault
    note: str = ""

    @property
    def differs(self) -> bool:
        return not isinstance(self.recorded, Moved) or self.recorded.move != self.now


def _decisions(replay: Replay, game: Game, seat: int) -> Iterator[Moved | Forfeited]:
    """Take `game` through the replay, pausing wherever the seat was asked."""
    state = game.state
    for event in replay.events:
        if isinstance(event, Moved | Forfeited):
            asked = len(state.legal_moves) > 1 and seat not in state.forfeited
            if asked and event.seat == state.seat == seat:
                yield event
            if isinstance(event, Moved):
                game.play(event.move)
            else:
                game.forfeit(event.seat, event.fault, event.detail)


def messages_to(replay: Replay, seat: int, clock: Clock) -> Iterator[RefereeMessage]:
    """What the seat was sent, as with max_games 1, a full reserve and no restart."""
    game, messenger, limit = Game.recorded(replay), Messenger(seat), Reserve(clock).limit_ms(1)
    for _ in _decisions(replay, game, seat):
        yield RefereeMessage.FromString(messenger.message([game], limit, clock.move_ms))
    messenger.game_over(game)
    if messenger.finished:
        yield RefereeMessage.FromString(messenger.message([], limit, clock.move_ms))


def rerun(replay: Replay, connection: Connection) -> Iterator[Choice]:
    """Ask a bot each of the seat's decisions. The game goes on as recorded, until a fault."""
    game = Game.recorded(replay)
    for recorded in _decisions(replay, game, connection.messenger.seat):
        state = game.state.copy()
        try:
            [answer] = connection.ask([game])
            if fault := fault_in(answer, state.legal_moves):
                raise fault
        except BotFault as fault:
            yield Choice(state, recorded, fault)
            return
        assert answer is not None
        yield Choice(state, recorded, state.legal_moves[answer.move_index], answer.note)
    connection.messenger.game_over(game)
    with suppress(BotFault):
        connection.ask([])
