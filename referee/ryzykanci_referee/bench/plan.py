"""Which trials this machine can run, and what each is compared with."""

import logging
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from ryzykanci_referee.bench.baselines import bare_stream, pipes
from ryzykanci_referee.bench.ladder import ladder_games
from ryzykanci_referee.bench.trials import (
    Trial,
    one_game_bot,
    one_game_lines_bot,
    rules_alone,
    whole_games,
)
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.sandbox.probe import require_sandbox
from ryzykanci_referee.errors import HostFault
from ryzykanci_referee.executors.factory import require_dask
from ryzykanci_referee.host import usable_cores

BARE, PIPES, ONE_JOB = "bare gRPC stream", "text over pipes", "tournament --jobs 1"
ONE_GAME = "play, max_games 1"


@contextmanager
def trials(
    games: int, bots: Sequence[Program], dask: bool, scaling: bool, tell: Callable[[str], None]
) -> Iterator[list[Trial]]:
    """`games` is the length of a tournament. The other trials play a fraction of that."""

    def part(share: float) -> int:
        return max(1, round(share * games))

    def tournament(*flags: str, times: float = 1) -> Callable[[], Any]:
        return partial(whole_games, "tournament", "random", part(times), *flags)

    cores, sandboxed = usable_cores(), _has_sandbox(tell)
    all_cores = f"tournament --jobs {cores}"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ryzykanci-")))
        one_game = partial(whole_games, "play", one_game_bot(folder), part(1 / 100))
        on_lines = partial(whole_games, "play", one_game_lines_bot(folder / "lines"), part(1 / 100))
        plan = [
            Trial(BARE, partial(bare_stream, part(1))),
            Trial(PIPES, partial(pipes, part(4))),
            Trial("rules alone", partial(rules_alone, part(1 / 10)), [BARE]),
            Trial("play", partial(whole_games, "play", "random", part(1 / 3)), [BARE, PIPES]),
            Trial(ONE_GAME, one_game, [BARE]),
            Trial("lines, max_games 1", on_lines, [ONE_GAME]),
            Trial(ONE_JOB, tournament("--jobs", "1"), [BARE, PIPES]),
        ]
        if sandboxed:
            plan.append(Trial("sandboxed", tournament("--jobs", "1", "--sandbox"), [ONE_JOB]))
        if cores > 1:
            plan.append(Trial(all_cores, tournament("--jobs", str(cores)), [ONE_JOB]))
        if dask:
            on_dask = tournament("--scheduler", stack.enter_context(_local_cluster(cores)))
            plan.append(
                Trial(f"{cores} Dask workers", on_dask, [all_cores if cores > 1 else ONE_JOB])
            )
        if scaling:
            tenth = Trial("a tenth of the games", tournament("--jobs", "1", times=0.1), [ONE_JOB])
            plan.append(tenth)
        ladder = partial(ladder_games, folder, part(1 / 50), sandboxed)
        plan.append(Trial("ladder, sandboxed" if sandboxed else "ladder", ladder, [BARE]))
        for bot in bots:
            play = partial(whole_games, "play", str(bot.file or bot.folder or bot.name), part(0.1))
            plan.append(Trial(f"play, {bot.name}", play, [BARE]))
        yield plan


def _has_sandbox(tell: Callable[[str], None]) -> bool:
    try:
        require_sandbox(Sandbox())
    except HostFault as fault:
        tell(f"The sandbox is left out. {fault}")
        return False
    return True


@contextmanager
def _local_cluster(workers: int) -> Iterator[str]:
    """Other users of this machine can connect to it, so it starts only with --dask."""
    require_dask()
    import distributed

    start: Any = distributed.LocalCluster
    with start(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=logging.CRITICAL,
    ) as cluster:
        yield cluster.scheduler_address
