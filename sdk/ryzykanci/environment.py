"""The game as a PettingZoo AEC environment, and many games as a Gymnasium vector environment."""

from collections.abc import Sequence
from operator import index
from random import Random
from typing import TYPE_CHECKING, Any

from ryzykanci.extras import how_to_install

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}. The environment needs the extra `rl`. {how_to_install('rl')}",
        name=error.name,
    ) from None

from ryzykanci.learning import ACTIONS, MOST, OBSERVATION_SIZE, decode, encode
from ryzykanci.rules.cards import STANDARD_DECK, Card
from ryzykanci.rules.knowledge import Knowledge
from ryzykanci.rules.scoring import score
from ryzykanci.rules.state import State

if TYPE_CHECKING:
    from ryzykanci.simulator import Policy

__all__ = ["env", "vector_env"]


def env(
    seat_count: int = 4, cards: Sequence[Card] = STANDARD_DECK, render_mode: str | None = None
) -> Any:
    """A PettingZoo AEC environment for one game. The agents are `player_0`, `player_1`, ..."""
    return OrderEnforcingWrapper(_Environment(seat_count, cards, render_mode))


def vector_env(
    games: int,
    seat_count: int,
    opponents: "Policy | None" = None,
    cards: Sequence[Card] = STANDARD_DECK,
) -> Any:
    """A Gymnasium vector environment of `games` games. Observations and actions are as in `env`.

    With no `opponents`, each step is a move of whichever seat is to move. Otherwise you play one
    seat, and the others follow that policy: "random", "simple", or a dict of weights.
    """
    from ryzykanci.simulator.vector import VectorEnvironment  # `env` does not need it.

    return VectorEnvironment(games, seat_count, opponents, cards, _observation_space())


def _observation_space() -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, MOST, (OBSERVATION_SIZE,), np.int8),
        action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
    )


class _Environment(AECEnv):  # type: ignore[misc]
    metadata = {  # noqa: RUF012
        "name": "ryzykanci_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, seat_count: int, cards: Sequence[Card], render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'render_mode is "ansi", "human" or None, not {render_mode!r}')
        self.game = State(seat_count, 0, cards)
        self.render_mode, self._cards, self._deals = render_mode, cards, Random()
        self.possible_agents = [f"player_{seat}" for seat in range(seat_count)]
        self.action_spaces = {name: spaces.Discrete(len(ACTIONS)) for name in self.possible_agents}
        self.observation_spaces = {name: _observation_space() for name in self.possible_agents}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._deals = Random(index(seed))
        self.agents = self.possible_agents.copy()
        self.game = State(len(self.agents), self._deals.getrandbits(128), self._cards)
        self._knowledge = [Knowledge(self._cards) for _ in self.agents]
        self._heard = [0] * len(self.agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self._scored: object = None
        self._advance()

    def observe(self, agent: str) -> dict[str, Any]:
        game, seat = self.game, self.possible_agents.index(agent)
        self._knowledge[seat].observe(game.history(seat, self._heard[seat]))
        self._heard[seat] = len(game.events)
        moves = game.legal_moves if seat == game.seat else ()
        observation, mask = encode(game.view(seat), moves, self._knowledge[seat])
        return {"observation": np.asarray(observation), "action_mask": np.asarray(mask)}

    def step(self, action: Any) -> None:
        game = self.game
        if game.is_over:
            self._was_dead_step(action)
            return
        game.apply(decode(action, game.view(game.seat), game.legal_moves))
        self._advance()
        if game.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
            if (winner := game.result().winner) is not None:
                self.rewards = dict.fromkeys(self.agents, -1 / (len(self.agents) - 1))
                self.rewards[self.agents[winner]] = 1.0
                self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        game = self.game
        text = str(game.result() if game.is_over else game.view(game.seat))
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass

    def _advance(self) -> None:
        """If only one move is legal, it is made without asking, as the referee does."""
        game = self.game
        while len(game.legal_moves) == 1:
            game.apply(game.legal_moves[0])
        self.agent_selection = self.agents[game.seat]
        if self._scored != game.treasures:
            self._scored = game.treasures.copy()
            piles = zip(self.agents, game.treasures, strict=True)
            self.infos = {name: {"score": score(pile)} for name, pile in piles}
