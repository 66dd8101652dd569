"""The Rust kit's simulator, as WebAssembly, for `Bot.evaluate` and for batches of games.

Importing this module compiles the simulator, which takes 0.1 s or more. Import it at the top of
your bot. Otherwise the first `evaluate` imports it, and that time counts against your clock.
"""

from ryzykanci.simulator.evaluation import Estimate
from ryzykanci.simulator.policy import FEATURES, SIMPLE, Policy
from ryzykanci.simulator.wasm import SimulatorError
from ryzykanci.simulator.worlds import Worlds

__all__ = ["FEATURES", "SIMPLE", "Estimate", "Policy", "SimulatorError", "Worlds"]
