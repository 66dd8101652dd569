"""Fit the two tables of sdk/wasm/src/outlook.rs, which turn treasures into chances to win.

It is a multinomial logistic regression, on games that `expert`'s playout policy plays against
itself. It needs numpy. Copy the output into that file, and run `make wasm` and train_expert.py.
"""

from typing import Any

import numpy as np

from ryzykanci import Symbol
from ryzykanci.simulator import Worlds
from ryzykanci_bots.expert_bot import WEIGHTS

GAMES = 20_000
SEAT_COUNTS = (2, 3, 4, 5)


def traits(worlds: Worlds) -> Any:
    """By game and seat: score, cards, maps, and the kinds with 1 and 2 odd artifacts."""
    by_symbol = np.asarray(worlds.array("treasures")).reshape(len(worlds), -1, 7, 8).sum(axis=2)
    odd = by_symbol[..., Symbol.ANKH - 1 : Symbol.STATUETTE] % 3
    columns = [by_symbol.sum(-1), by_symbol[..., -1], (odd == 1).sum(-1), (odd == 2).sum(-1)]
    return np.stack([np.asarray(worlds.array("scores")), *columns], axis=-1).astype(float)


def regression(seen: Any, won: Any) -> Any:
    """By Newton's method."""
    weights = np.zeros(seen.shape[-1])
    for _ in range(8):
        logits = seen @ weights
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        apart = seen - np.einsum("gs,gsf->gf", chances, seen)[:, None]
        curvature = np.einsum("gs,gsf,gsh->fh", chances, apart, apart)
        weights += np.linalg.solve(curvature, np.einsum("gs,gsf->f", won, apart))
    return weights


def main() -> None:
    tables: dict[int, list[tuple[Any, Any]]] = {1: [], 2: []}
    for seat_count in SEAT_COUNTS:
        worlds, seen = Worlds.deal(GAMES, seat_count), {}
        for last_round in (1, 2, 3):
            worlds.play_out(WEIGHTS, last_round)
            seen[3 - last_round] = traits(worlds)
        for left, games in tables.items():
            games.append((seen[left], np.asarray(worlds.array("win"))))
    for left, games in tables.items():
        fits = [regression(*table) for table in games]
        points = np.mean([weights / weights[0] for weights in fits], axis=0)
        spreads = [1 / regression((seen @ points)[..., None], won)[0] for seen, won in games]
        print(f"{left} left: promise {points[1:].round(2)}, spreads {np.round(spreads, 2)}")


if __name__ == "__main__":
    main()
