"""Building the messages for one bot's stream, with the events that it has not been sent yet."""

from collections.abc import Sequence
from dataclasses import dataclass

from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.wire import encoding


@dataclass(slots=True)
class _Sent:
    id: int
    """The game's id on this stream."""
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
        self._sent: dict[Game, _Sent] = {}
        self._last_id = 0

    def game_over(self, game: Game) -> None:
        if sent := self._sent.pop(game, None):
            events = game.transcript.seen_by(self.seat, sent.events)
            self.finished.append(encoding.encode_game_over(sent.head, events, game.encoded_result))

    def message(self, games: Sequence[Game], limit_ms: int, share_ms: int) -> bytes:
        """A RefereeMessage with a decision in each of these games."""
        finished, self.finished = self.finished, []
        seat, decisions, self.asked = self.seat, [], []
        for game in games:
            if sent := self._sent.get(game):
                head = sent.head
            else:
                sent = self._add_game(game)
                head = sent.head + encoding.encode_start(
                    seat, game.state.seat_count, game.cards, game.random_seeds[seat]
                )
            events = game.transcript.seen_by(seat, sent.events)
            sent.events += len(events)
            view, moves = game.views.encode(seat), game.state.legal_moves
            decisions.append(encoding.encode_decision(head, events, view, moves))
            self.asked.append(sent.id)
        return encoding.encode_message(finished, decisions, limit_ms, share_ms)

    def _add_game(self, game: Game) -> _Sent:
        self._last_id += 1
        sent = self._sent[game] = _Sent(self._last_id, encoding.number(1, self._last_id))
        return sent
