"""Failures that people are told about in a sentence, never in a traceback."""


class UserFacingError(Exception):
    exit_status = 1


class BadInput(UserFacingError):
    """A wrong call or an unreadable file. The message names the cause and the mend."""

    exit_status = 2


class Failed(UserFacingError):
    """A build, a check, a verification or a submission failed."""


class HostFault(UserFacingError):
    """This machine failed, so no bot is to blame and the games are no result."""


class Stopped(Exception):
    """The run was asked to stop."""
