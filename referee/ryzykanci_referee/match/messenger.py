"""What one stream has been told, and so what it must be told next."""

from collections.abc import Sequence
from dataclasses import dataclass

from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.wire import encoding


@dataclass(slots=True)
class _Heard:
    id: int
    """The game's, on this stream."""
    head: bytes
    """That id as a field."""
    events: int = 0


class Messenger:
    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.finished: list[bytes] = []
        """Ended games that wait for the next message."""
        self.asked: list[int] = []
        """The ids of the last message's decisions."""
        self._heard: dict[Game, _Heard] = {}
        self._last_id = 0

    def game_over(self, game: Game) -> None:
        if heard := self._heard.pop(game, None):
            events = game.transcript.seen_by(self.seat, heard.events)
            self.finished.append(encoding.encode_game_over(heard.head, events, game.encoded_result))

    def message(self, games: Sequence[Game], limit_ms: int, share_ms: int) -> bytes:
        """A RefereeMessage with a decision in each of these games."""
        finished, self.finished = self.finished, []
        seat, decisions, self.asked = self.seat, [], []
        for game in games:
            if heard := self._heard.get(game):
                head = heard.head
            else:
                heard = self._introduce(game)
                head = heard.head + encoding.encode_start(
                    seat, game.state.seat_count, game.cards, game.random_seeds[seat]
                )
            events = game.transcript.seen_by(seat, heard.events)
            heard.events += len(events)
            view, moves = game.views.encode(seat), game.state.legal_moves
            decisions.append(encoding.encode_decision(head, events, view, moves))
            self.asked.append(heard.id)
        return encoding.encode_message(finished, decisions, limit_ms, share_ms)

    def _introduce(self, game: Game) -> _Heard:
        self._last_id += 1
        heard = self._heard[game] = _Heard(self._last_id, encoding.number(1, self._last_id))
        return heard
