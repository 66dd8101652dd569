"""`vector_env`. `sdk/wasm/src/environment.rs` is the other side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ryzykanci.learning import ACTIONS, OBSERVATION_SIZE
from ryzykanci.rules.cards import Card
from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci.rules.state import IllegalMove
from ryzykanci.simulator import wasm, wire
from ryzykanci.simulator.policy import Policy, packed
from ryzykanci.simulator.worlds import MOST, table_of

Arrays = dict[str, Any]

_RECORD = np.dtype(
    [
        ("game", "<i4"),
        ("seat", "<i4"),
        ("winner", "<i4"),
        ("scores", "<i4", MAX_SEATS),
        ("observation", "i1", OBSERVATION_SIZE),
        ("action_mask", "i1", len(ACTIONS)),
    ]
)


class VectorEnvironment(VectorEnv[Arrays, Any, Any]):
    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(
        self,
        games: int,
        seat_count: int,
        opponents: Policy | None,
        cards: Sequence[Card],
        observation_space: spaces.Space[Any],
    ) -> None:
        self.num_envs = wire.whole_number("games", games, 1, MOST)
        self._setup = table_of(seat_count, cards)
        self._setup += wire.numbers(0) if opponents is None else wire.numbers(1) + packed(opponents)
        self._seat_count = seat_count
        self.single_observation_space = observation_space
        self.single_action_space = spaces.Discrete(len(ACTIONS))
        self.observation_space = batch_space(observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._simulator: wasm.Instance | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, Arrays]:
        if options and "reset_mask" in options:
            raise ValueError("there is no reset_mask: a game that ends is followed by a new one")
        super().reset(seed=None if seed is None else wire.whole_number("seed", seed, 0))
        self._simulator = self._simulator or wasm.Instance()
        seeds = wire.numbers(self.num_envs) + self.np_random.bytes(8 * self.num_envs)
        records = np.frombuffer(self._simulator.call("reset_games", self._setup, seeds), _RECORD)
        return _observations(records), self._infos(records)

    def step(self, actions: Any) -> tuple[Arrays, Any, Any, Any, Arrays]:
        if self._simulator is None:
            raise ResetNeeded("call reset before step")
        actions, count = np.asarray(actions), self.num_envs
        if actions.shape != (count,) or actions.dtype.kind not in "iu":
            given = f"{actions.dtype} of shape {actions.shape}"
            raise ValueError(f"actions must be {count} whole numbers, not {given}")
        if not 0 <= actions.min() <= actions.max() < len(ACTIONS):
            raise IllegalMove(f"an action is a number from 0 to {len(ACTIONS) - 1}")
        try:
            answer = self._simulator.call("step_games", actions.astype("<i4").tobytes())
        except ValueError as error:
            raise IllegalMove(str(error)) from None
        except wasm.SimulatorError:
            self._simulator = None
            raise
        records, ended = np.split(np.frombuffer(answer, _RECORD), [count])

        rewards, over, infos = np.zeros(count), np.zeros(count, bool), self._infos(records)
        if len(ended):
            over[ended["game"]] = True
            final = {"_final_obs": over.copy(), "_final_info": over.copy()}
            infos |= final | self._endings(ended, over)
            rewards[over] = infos["final_info"]["rewards"][over, ended["seat"]]
        return _observations(records), rewards, over, np.zeros(count, bool), infos

    def close_extras(self, **_: Any) -> None:
        self._simulator = None

    def _infos(self, records: Any) -> Arrays:
        seat, scores = records["seat"].copy(), records["scores"][:, : self._seat_count].copy()
        infos = {"seat": seat, "score": scores[np.arange(len(seat)), seat], "scores": scores}
        return infos | {f"_{name}": np.ones(len(seat), bool) for name in infos}

    def _endings(self, ended: Any, over: Any) -> Arrays:
        """Gymnasium's `final_obs` and `final_info`, which have a row for every game."""
        won = ended["winner"][:, None] == np.arange(self._seat_count)
        rewards = np.where(won, 1, -1 / (self._seat_count - 1)) * won.any(axis=1, keepdims=True)
        final_info = {}
        for name, rows in (
            self._infos(ended) | {"rewards": rewards, "_rewards": over[over]}
        ).items():
            final_info[name] = np.zeros((self.num_envs, *rows.shape[1:]), rows.dtype)
            final_info[name][over] = rows
        final_obs, last = np.full(self.num_envs, None), _observations(ended)
        for row, game in enumerate(ended["game"]):
            final_obs[game] = {name: rows[row] for name, rows in last.items()}
        return {"final_obs": final_obs, "final_info": final_info}


def _observations(records: Any) -> Arrays:
    return {name: records[name].copy() for name in ("observation", "action_mask")}
