"""Running a stranger's code on Linux. The package can be imported anywhere."""

from ryzykanci_referee.bots.limits import Sandbox


def require_sandbox(sandbox: Sandbox) -> None:
    """Raise a HostFault that says what to install or enable, unless a sandbox starts here."""
