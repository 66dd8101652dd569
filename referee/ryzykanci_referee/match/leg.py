"""A leg: a list of deals, played with the players in fixed seats. One seat thinks at a time."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from ryzykanci import Card
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.seat import Seat

MAX_GAMES = 512
OnGame = Callable[[Game], None]


@dataclass(frozen=True)
class GameSettings:
    """The clock and the deck."""

    clock: Clock = Clock()  # noqa: RUF009
    cards: tuple[Card, ...] = STANDARD_DECK


def play_leg(
    seats: Sequence[Seat], games: Iterator[Game], on_game: OnGame, whole_turns: bool = False
) -> list[float]:
    """Take the games as there is room for them, and call `on_game` as each ends.

    With `whole_turns`, a seat is asked until no game waits for it, which takes fewer messages.
    That changes the order in which a bot sees its games, so `play` does not use it.
    Returns the seconds that each seat's decisions took.
    """
    with ExitStack() as stack:
        for seat in seats:
            stack.callback(seat.close)
            seat.start()
        for seat in seats:
            seat.await_ready()
        seconds = _Leg(seats, games, on_game).play(whole_turns)
        for seat in seats:
            seat.finish()
    return seconds


class _Leg:
    def __init__(self, seats: Sequence[Seat], games: Iterator[Game], on_game: OnGame) -> None:
        self._seats, self._new_games, self._on_game = seats, games, on_game
        self._waiting: list[list[Game]] = [[] for _ in seats]
        self._in_progress = 0

    def play(self, whole_turns: bool) -> list[float]:
        seconds = [0.0] * len(self._seats)
        self._start_games()
        while self._in_progress:
            for index, seat in enumerate(self._seats):
                while games := self._waiting[index]:
                    self._waiting[index] = []
                    started = time.monotonic()
                    seat.decide(games)
                    seconds[index] += time.monotonic() - started
                    self._advance(games)
                    if not whole_turns:
                        break
            self._start_games()
        return seconds

    def _start_games(self) -> None:
        room = min(MAX_GAMES, *(seat.max_games for seat in self._seats))
        while self._in_progress < room and (game := next(self._new_games, None)):
            self._in_progress += 1
            for seat in self._seats:
                seat.game_started(game)
            self._advance([game])

    def _advance(self, games: Sequence[Game]) -> None:
        for game in games:
            if game.advance():
                self._waiting[game.state.seat].append(game)
            else:
                self._in_progress -= 1
                for seat in self._seats:
                    seat.game_over(game)
                self._on_game(game)
