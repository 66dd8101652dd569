"""The `ryzykanci` command. These modules are private: any release may change them."""

import os

# gRPC reads these when it loads. We never fork without exec, and its handlers for that log noise.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
