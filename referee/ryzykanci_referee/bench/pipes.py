"""A baseline: lines of text over pipes to four processes, one decision per line, no game logic."""

import subprocess
import sys
import time

BOTS = 4
_BOT = "import sys\nfor line in sys.stdin: print(0, flush=True)"


def seconds_for(decisions: int) -> float:
    """The time to start the processes is not included."""
    pipe = subprocess.PIPE
    bots = [
        subprocess.Popen([sys.executable, "-c", _BOT], stdin=pipe, stdout=pipe, text=True)
        for _ in range(BOTS)
    ]
    try:
        for bot in bots:
            _ask(bot)
        started = time.perf_counter()
        for turn in range(decisions):
            _ask(bots[turn % BOTS])
        return time.perf_counter() - started
    finally:
        for bot in bots:
            bot.communicate()


def _ask(bot: "subprocess.Popen[str]") -> int:
    assert bot.stdin is not None and bot.stdout is not None
    bot.stdin.write("decide 1\n")
    bot.stdin.flush()
    return int(bot.stdout.readline())
