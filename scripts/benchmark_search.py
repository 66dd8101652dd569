"""Playouts and samples a second on one core, over the decisions of seeded random games."""

import sys
import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from random import Random
from typing import NamedTuple

from ryzykanci import Knowledge, State, View
from ryzykanci_bots.search_bot import lead_after


class Decision(NamedTuple):
    state: State
    view: View
    knowledge: Knowledge


def decisions(seat_count: int, games: int) -> list[Decision]:
    """Those of seat 0."""
    found = []
    for seed in range(games):
        state, random = State(seat_count, seed), Random(seed)
        knowledge, heard = Knowledge(), 0
        while not state.is_over:
            if state.seat == 0 and len(state.legal_moves) > 1:
                knowledge.observe(state.history(0, heard))
                heard = len(state.events)
                found.append(Decision(state.copy(), state.view(0), deepcopy(knowledge)))
            state.apply(random.choice(state.legal_moves))
    return found


def rate(job: Callable[[Decision], object], cases: Sequence[Decision]) -> float:
    started = time.process_time()
    for case in cases:
        for _ in range(10):
            job(case)
    return 10 * len(cases) / (time.process_time() - started)


def main() -> None:
    games, random = int(sys.argv[1]) if len(sys.argv) > 1 else 20, Random(0)
    jobs: dict[str, Callable[[Decision], object]] = {
        "Samples": lambda d: d.knowledge.sample(d.view, d.state.legal_moves, random),
        "Playouts to the round's end": lambda d: d.state.copy().play_out(random, d.state.round),
        "To the game's end": lambda d: d.state.copy().play_out(random),
        "`search`'s playouts": lambda d: lead_after(d.state.legal_moves[0], d.state.copy()),
    }
    print(f"| Players | {' | '.join(jobs)} |\n" + "|---" * (len(jobs) + 1) + "|")
    for seat_count in range(2, 6):
        cases = decisions(seat_count, games)
        rates = [f"{rate(job, cases):,.0f}" for job in jobs.values()]
        print(f"| {seat_count} | {' | '.join(rates)} |")


if __name__ == "__main__":
    main()
