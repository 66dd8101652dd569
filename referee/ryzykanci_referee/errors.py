"""Errors that the user sees as a message, never as a traceback."""


class UserFacingError(Exception):
    exit_status = 1


class BadInput(UserFacingError):
    """A wrong command line or an unreadable file. The message gives the cause and the fix."""

    exit_status = 2


class Failed(UserFacingError):
    """A build, a check, a verification or a submission failed."""


class HostFault(UserFacingError):
    """This machine failed, so no bot is to blame and the games do not count."""


class Overloaded(HostFault):
    """Other work leaves a bot so little of a core that its time cannot be judged."""


class Stopped(Exception):
    """The run was asked to stop."""
