"""The `ryzykanci` command, and `play`, `tournament` and `compare` as functions.

Only those three names are public. Any release may change the modules.
"""

import os
from typing import TYPE_CHECKING

# gRPC reads these when it loads. We never fork without exec, and its handlers for that log noise.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
os.environ.setdefault("GRPC_VERBOSITY", "NONE")

__all__ = ["compare", "play", "tournament"]

if TYPE_CHECKING:
    from ryzykanci_referee.api import compare, play, tournament
else:
    # On first use, because every command and every worker loads this module.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ryzykanci_referee import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
