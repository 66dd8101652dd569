"""`ryzykanci doctor`"""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ryzykanci_referee.bots.build.dependencies.libraries import MANAGERS
from ryzykanci_referee.bots.kits import Language
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.sandbox import local_sandbox, require_sandbox
from ryzykanci_referee.bots.sandbox.inventory import Available, available
from ryzykanci_referee.bots.sandbox.probe import attempt
from ryzykanci_referee.bots.sandbox.self_test import self_tests
from ryzykanci_referee.check.steps import Step
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.check import print_step
from ryzykanci_referee.cli.terminal import print_json, say
from ryzykanci_referee.errors import HostFault

_NEEDS = {
    Language.PYTHON: ("python",),
    Language.GO: ("go",),
    Language.RUST: ("rust", "c++"),  # It links with the C compiler.
    Language.JAVA: ("java", "maven"),
    Language.TYPESCRIPT: ("node", "npm"),
    Language.CPP: ("c++", "cmake", "protoc"),
}


def doctor(
    ladder: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            envvar="RYZYKANCI_LADDER",
            help="Try this ladder's limits and toolchains.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Say which toolchains and which limits work in the sandbox on this machine."""
    sandbox = _sandbox_of(ladder) if ladder else local_sandbox()
    steps, found = [], Available({}, {})

    def note(step: Step) -> None:
        steps.append(step)
        if not as_json:
            print_step(step)

    try:
        require_sandbox(sandbox)
        note(Step("sandbox", "ok", "it starts, and Python works in it"))
        for test in self_tests(sandbox):
            note(Step(test.name, "ok" if test.works else "failed", test.detail))
        found = available(sandbox)
        for step in _kit_steps(sandbox, found):
            note(step)
    except HostFault as fault:
        note(Step("sandbox", "failed", str(fault)))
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
    from ryzykanci_referee.ladder.ladder import Ladder  # It is slow to load.

    sandbox = Ladder(folder).sandbox
    assert sandbox is not None
    return sandbox


def _listed(versions: dict[str, str]) -> str:
    return ", ".join(map(" ".join, versions.items()))


def _kit_steps(sandbox: Sandbox, found: Available) -> Iterator[Step]:
    for language, needs in _NEEDS.items():
        missing = [name for name in needs if name not in found.toolchains]
        if language is Language.CPP and attempt(sandbox, ["which", "grpc_cpp_plugin"])[0].status:
            missing.append("gRPC for C++")
        if missing:
            advice = "Install that, or add its folder as a toolchain."
            yield Step(language, "warning", f"its kit lacks {', '.join(missing)}", advice)
        elif language in MANAGERS and not MANAGERS[language].is_prepared:
            advice = f"Run: ryzykanci prepare --lang {language}"
            yield Step(language, "warning", "its kit's libraries are not downloaded", advice)
        else:
            yield Step(language, "ok", _listed({name: found.toolchains[name] for name in needs}))
