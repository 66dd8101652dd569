"""Your bot, a determinized Monte Carlo search: imagine the hidden cards, try each move there, play
the round out, and keep the move that does best on average. `self.evaluate` does the playing.

Edit POLICY, which is how everyone is imagined to play, and `merit`, which says what is best.
It uses its clock, unless PLAYOUTS is set. bot.toml describes that and its other parameters.
"""

import os
from math import ceil

from ryzykanci import Bot, Move, View, run
from ryzykanci.simulator import Estimate

RISK = float(os.environ.get("RISK", "0"))
LEAD = float(os.environ.get("LEAD", "0.01"))
# Everyone makes the move whose features have the highest sum, with these weights.
# ryzykanci.simulator.FEATURES lists many more, and docs/simulator.md describes them.
POLICY = {
    "play.worth": 1.0,  # Play the card that adds most to the treasure.
    "play.risk": -RISK,
    "swap_hands.size": 1.0,
    "take_back.worth": -1.0,
    "swap_cards.worth": 1.0,
    "bury.worth": -1.0,  # Part with a card that cannot be played, or else with the poorest.
    "give.worth": -1.0,
    "return.worth": -1.0,
    "intimidate.played": 1.0,
    "face.worth": -1.0,
}
SPARE = 0.2  # The part of the clock that is left unused.
BATCH = 200  # Playouts between two looks at the clock.


def merit(estimate: Estimate) -> float:
    return estimate.win + LEAD * estimate.lead


def fixed_playouts() -> int:
    text = os.environ.get("PLAYOUTS", "").strip() or "0"
    if not text.isdecimal():
        raise SystemExit(f"PLAYOUTS must be a whole number, not {text}")
    return int(text)


class Strategy(Bot):
    """Each game gets an object of its own."""

    playouts = fixed_playouts()

    def choose(self, view: View, moves: list[Move]) -> Move:
        spare, totals, batches = SPARE * self.time_left, dict.fromkeys(moves, 0.0), 0
        worlds = ceil((self.playouts or BATCH) / len(moves))
        while not batches or (not self.playouts and self.time_left > spare):
            # Every move gets the same worlds and the same dice, so that luck cancels out.
            estimates = self.evaluate(view, moves, worlds, POLICY)
            for move, estimate in zip(moves, estimates, strict=True):
                totals[move] += merit(estimate)
            batches += 1
        best = max(moves, key=totals.__getitem__)
        self.note(f"{batches * worlds} worlds: a merit of {totals[best] / batches:.2f}")
        return best


if __name__ == "__main__":
    run(Strategy)
