"""Why a bot failed. Each cause needs evidence in its log or its files: nothing is guessed."""

from ryzykanci import Fault
from ryzykanci_referee.check.diagnosis import command, files, protocol, python
from ryzykanci_referee.check.diagnosis.evidence import Evidence

__all__ = ["Evidence", "advice"]

_CAUSES = (
    command.cannot_run,
    python.hidden_module,
    python.missing_module,
    files.read_only,
    files.missing_file,
    command.missing_tool,
    protocol.wrong_protocol,
    protocol.never_connects,
)


def advice(evidence: Evidence) -> str:
    """What to change. Empty if the cause is not known."""
    if evidence.fault not in (Fault.NO_START, Fault.CRASH, Fault.ERROR):
        return ""
    return next(filter(None, (cause(evidence) for cause in _CAUSES)), "")
