"""Running a stranger's code on Linux. The package can be imported anywhere."""

from ryzykanci_referee.bots.sandbox.probe import require_sandbox

__all__ = ["require_sandbox"]
