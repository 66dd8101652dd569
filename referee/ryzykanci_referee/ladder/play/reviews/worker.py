"""A process that reviews one game: a packed replay on standard input, and JSON on its output.

Its argument is the id of the server's process. If the server dies, it stops.
"""

import os
import sys
from contextlib import suppress

from ryzykanci.decoding import decode_replay
from ryzykanci_referee.errors import Stopped
from ryzykanci_referee.replays.files import unpack
from ryzykanci_referee.review.game import review_game

_NICENESS = 10
"""If it has to share a core with a bot, the bot has priority."""


def main(server: int) -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    replay = decode_replay(unpack(sys.stdin.buffer.read()))
    with suppress(Stopped):
        # On Windows, a virtual environment's launcher stands between the server and this process.
        review = review_game(replay, None, lambda: os.name != "nt" and os.getppid() != server)
        print(review.to_json())


if __name__ == "__main__":
    main(int(sys.argv[1]))
