"""Runs untrusted code. It works only on Linux, but can be imported on any system."""

from ryzykanci_referee.bots.sandbox.probe import local_sandbox, require_sandbox

__all__ = ["local_sandbox", "require_sandbox"]
