"""A person at the terminal."""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue

from rich.console import Console

from ryzykanci import Move, State, View, score
from ryzykanci.rules.cards import listed
from ryzykanci_referee.bots.process.stopwatch import wait_forever
from ryzykanci_referee.cli.narration import coloured, event_lines
from ryzykanci_referee.errors import Stopped
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.seat import Seat
from ryzykanci_referee.replays.narrator import Narrator, move_words, verdict
from ryzykanci_referee.text import counted


class HumanSeat(Seat):
    """The person is shown only what this seat may see."""

    def __init__(
        self, seat: int, names: Sequence[str], console: Console, should_stop: Callable[[], bool]
    ) -> None:
        self._seat, self._names = seat, names
        self._console, self._should_stop = console, should_stop

    def game_started(self, game: Game) -> None:
        opening = State(len(self._names), game.state.chance, game.cards)
        self._narrator = Narrator(opening, self._names, self._seat)
        self._told = 0

    def decide(self, games: Sequence[Game]) -> None:
        [game] = games
        self._catch_up(game)
        self._show_table(game.state.view(self._seat))
        game.play(self._ask(game.state))

    def game_over(self, game: Game) -> None:
        self._catch_up(game)
        self._show(f"\n{verdict(game.result, self._names)}", "bold")

    def _catch_up(self, game: Game) -> None:
        for event in game.state.events[self._told :]:
            for line in event_lines(self._narrator, event):
                self._console.print(line)
        self._told = len(game.state.events)

    def _show_table(self, view: View) -> None:
        self._show(f"\nRound {view.round}, {self._names[self._seat]} to choose", "bold")
        for threat in view.threats:
            self._show(f"  {threat} takes {threat.description}")
        if view.intimidated:
            self._show(f"  Nobody may play the {view.intimidated}")
        for name, player in zip(self._names, view.players, strict=True):
            row = f"{listed(player.expedition)} ({player.hand_size} in hand)"
            self._show(f"  Row of {name}: {row if player.active else 'out of this round'}")
        worth = counted(score(view.treasure), "point")
        self._show(f"  Your treasure: {listed(view.treasure)} ({worth})")
        self._show(f"  Your hand: {listed(view.hand)}")

    def _ask(self, state: State) -> Move:
        moves = {str(number): move for number, move in enumerate(state.legal_moves, 1)}
        for number, move in moves.items():
            self._show(f"{number:>4}. {move_words(move, state, self._names)}")
        while True:
            self._console.print(f"Your move (1-{len(moves)}, or q to quit): ", end="")
            line = self._read_line()
            if not line or line.strip().lower() in ("q", "quit"):
                raise Stopped
            if chosen := moves.get(line.strip().rstrip(".")):
                return chosen
            self._show(f"Type a number from 1 to {len(moves)}.")

    def _read_line(self) -> str:
        """In a thread, so that Ctrl-C ends the wait. Empty at the end of input."""
        lines: SimpleQueue[bytes] = SimpleQueue()

        def read() -> None:
            line = b""
            with (
                suppress(OSError),
                open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as file,
            ):
                line = file.readline(1000)
            lines.put(line)

        threading.Thread(target=read, daemon=True).start()
        return wait_forever(lines, self._should_stop).decode(errors="replace")

    def _show(self, line: str, style: str = "") -> None:
        self._console.print(coloured(line, style))
