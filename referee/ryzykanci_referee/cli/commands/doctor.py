"""`ryzykanci doctor`"""

from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.sandbox.inventory import Available, available
from ryzykanci_referee.bots.sandbox.probe import local_sandbox
from ryzykanci_referee.check.doctor import kit_steps, sandbox_steps
from ryzykanci_referee.check.result import Step
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.check import print_step
from ryzykanci_referee.cli.terminal import print_json, say
from ryzykanci_referee.errors import HostFault


def doctor(
    ladder: Annotated[
        Path | None,
        Option(metavar="DIR", envvar="RYZYKANCI_LADDER", help="Test with this ladder's settings."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check which toolchains and limits work in the sandbox on this machine."""
    sandbox = _sandbox_of(ladder) if ladder else local_sandbox()
    steps, found = [], Available({}, {})

    def report(step: Step) -> None:
        steps.append(step)
        if not as_json:
            print_step(step)

    try:
        for step in chain(sandbox_steps(sandbox), kit_steps(sandbox)):
            report(step)
        found = available(sandbox)
    except HostFault as fault:
        report(Step("sandbox", "failed", str(fault)))
    works = all(step.outcome != "failed" for step in steps)
    if as_json:
        print_json({"works": works, "steps": [asdict(step) for step in steps], **asdict(found)})
    else:
        if found.toolchains:
            say(f"\nToolchains: {_listed(found.toolchains)}")
            say(f"Added Python packages: {_listed(found.packages) or 'none'}")
        say(f"\nThe sandbox {'works' if works else 'does not work'} on this machine.", "bold")
    raise Exit(0 if works else 1)


def _sandbox_of(folder: Path) -> Sandbox:
    from ryzykanci_referee.ladder.ladder import Ladder  # Slow to import.

    sandbox = Ladder(folder).sandbox
    assert sandbox is not None
    return sandbox


def _listed(versions: dict[str, str]) -> str:
    return ", ".join(map(" ".join, versions.items()))
