"""The least that a bot can be: any legal move will do."""

from ryzykanci import Bot, Move, View, run


class RandomBot(Bot):
    def choose(self, view: View, moves: list[Move]) -> Move:
        # Unlike the `random` module, self.random makes the same choices for the same --seed.
        return self.random.choice(moves)


if __name__ == "__main__":
    run(RandomBot)
