"""Causes in how a bot talks to the referee: it started, but never said anything."""

import re

from ryzykanci import Fault
from ryzykanci_referee.check.diagnosis.evidence import Evidence

_USES_THE_SDK = re.compile(r"^[ \t]*+(from|import) ryzykanci", re.MULTILINE)
_CALLS_RUN = re.compile(r"^[^#\n]*(?<!subprocess\.)(?<!def )\brun\(", re.MULTILINE)
_READS_INPUT = re.compile(
    r"(?i:stdin)|\binput\(|\bio\.(read|lines)\b|\b(scanf|getchar|getline|readLine|getLine|gets)\b"
    r"|\bcin\b|System\.in\b|Console\.Read|while read\b|\bfileinput\b|\bARGF\b"
)


def wrong_protocol(evidence: Evidence) -> str:
    if evidence.program.protocol == "lines":
        if "This is a bot for Ryzykanci" in evidence.log or "RYZYKANCI_ADDRESS" in evidence.log:
            return 'This bot uses gRPC. Remove protocol = "lines" from bot.toml.'
    elif evidence.fault is Fault.NO_START and "SyntaxError" not in evidence.log:
        if _READS_INPUT.search(evidence.code) and not _uses_grpc(evidence):
            where = "a bot.toml" if evidence.program.file else "bot.toml"
            return f'It reads standard input. For that, add protocol = "lines" to {where}.'
        if evidence.python_error.startswith("EOFError: EOF when reading a line"):
            return "A bot has no keyboard. Remove the call of input()."
    return ""


def never_connects(evidence: Evidence) -> str:
    if evidence.program.protocol == "lines" or "status 0 before" not in evidence.detail:
        return ""
    script = evidence.read(evidence.script).decode(errors="replace")
    if script and _USES_THE_SDK.search(f"{script}\n{evidence.code}"):
        if _CALLS_RUN.search(script):
            return f"{evidence.script} ended before it reached its call of run()."
        return f"End {evidence.script} with run(YourBot)."
    if _uses_grpc(evidence):
        return ""
    return (
        "`run` must start a program that connects to RYZYKANCI_ADDRESS and calls Play. "
        'For one that reads and prints lines, add protocol = "lines" to bot.toml.'
    )


def _uses_grpc(evidence: Evidence) -> bool:
    code = evidence.code
    return "RYZYKANCI_ADDRESS" in code or bool(
        _USES_THE_SDK.search(code) and _CALLS_RUN.search(code)
    )
