"""The Rust kit's simulator, as WebAssembly, for `Bot.evaluate` and for batches of games.

Importing this loads and compiles it, which takes 0.1 s or more. Otherwise the first `evaluate`
does that, on the clock.
"""

from ryzykanci.simulator.evaluation import Estimate
from ryzykanci.simulator.policy import FEATURES, SIMPLE, Policy
from ryzykanci.simulator.wasm import SimulatorError
from ryzykanci.simulator.worlds import Worlds

__all__ = ["FEATURES", "SIMPLE", "Estimate", "Policy", "SimulatorError", "Worlds"]
