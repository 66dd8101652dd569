"""What one stream has been told, and so what it must be told next."""

from collections.abc import Sequence

from ryzykanci_referee.match import encoding
from ryzykanci_referee.match.game import Game


class Messenger:
    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.finished: list[bytes] = []
        """Ended games that wait for the next message."""
        self._heard: dict[Game, list[int]] = {}
        """Each game's id on this stream, and how many of its events were sent."""
        self._last_id = 0

    def game_over(self, game: Game) -> None:
        if heard := self._heard.pop(game, None):
            events = game.events_for(self.seat, heard[1])
            self.finished.append(encoding.encode_game_over(heard[0], events, game.encoded_result))

    def message(self, games: Sequence[Game], limit_ms: int, share_ms: int) -> bytes:
        """A RefereeMessage with a decision in each of these games."""
        finished, self.finished = self.finished, []
        decisions = [self._decision(game) for game in games]
        return encoding.encode_message(finished, decisions, limit_ms, share_ms)

    def ids(self, games: Sequence[Game]) -> list[int]:
        return [self._heard[game][0] for game in games]

    def _decision(self, game: Game) -> bytes:
        state, seat, start = game.state, self.seat, b""
        if (heard := self._heard.get(game)) is None:
            self._last_id += 1
            heard = self._heard[game] = [self._last_id, 0]
            start = encoding.encode_start(
                seat, state.seat_count, game.cards, game.random_seeds[seat]
            )
        events = game.events_for(seat, heard[1])
        heard[1] += len(events)
        view = game.views.encode(seat)
        return encoding.encode_decision(heard[0], start, events, view, state.legal_moves)
