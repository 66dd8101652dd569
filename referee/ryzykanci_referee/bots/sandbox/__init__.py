"""Running a stranger's code on Linux. The package can be imported anywhere."""

from ryzykanci_referee.bots.sandbox.probe import local_sandbox, require_sandbox

__all__ = ["local_sandbox", "require_sandbox"]
