"""`ryzykanci prepare`"""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies import packages
from ryzykanci_referee.bots.build.dependencies.libraries import MANAGERS, prepare_kit, prepare_like
from ryzykanci_referee.bots.kits import Language
from ryzykanci_referee.bots.sandbox import local_sandbox, require_sandbox
from ryzykanci_referee.bots.sandbox.inventory import added_packages
from ryzykanci_referee.cli.terminal import busy, complain, say, warn
from ryzykanci_referee.errors import BadInput, Failed

_Task = tuple[str, Callable[[], None]]


def prepare(
    lang: Annotated[
        list[Language] | None, Option(case_sensitive=False, help="Only this kit.")
    ] = None,
    like: Annotated[
        list[Path] | None,
        Option(
            metavar="FOLDER",
            help="What this bot depends on. Its build files run unsandboxed, so read them first.",
        ),
    ] = None,
    package: Annotated[
        list[str] | None, Option(metavar="NAME", help="Add a Python package, such as numpy.")
    ] = None,
    remove_package: Annotated[
        list[str] | None, Option(metavar="NAME", help="Take one away again.")
    ] = None,
) -> None:
    """Download what sandboxed builds need, since they have no network.

    With no option, that is every kit whose toolchain is installed. Each option can be repeated.
    """
    tasks = [task for folder in like or [] for task in _like(folder)]
    if package or remove_package:
        names = packages.checked(package or []), packages.checked(remove_package or [])
        tasks.append(("Python packages", partial(packages.change_packages, *names)))
    require_sandbox(local_sandbox())
    for language in lang or ([] if tasks else _installed_kits()):
        if language in MANAGERS:
            tasks.append((f"the {language} kit", partial(prepare_kit, language, local_sandbox())))
        else:
            say(f"The {language} kit needs no download.")
    succeeded = [_carry_out(*task) for task in tasks]
    if added := added_packages():
        say(f"Python bots can import: {', '.join(map(' '.join, added.items()))}")
    say(f"The cache is {cache_dirs.root()}.")
    raise Exit(0 if all(succeeded) else 1)


def _installed_kits() -> Iterator[Language]:
    for language, manager in MANAGERS.items():
        if shutil.which(manager.program):
            yield language
        else:
            warn(f"The {language} kit is left out, as `{manager.program}` is not on the PATH.")


def _like(folder: Path) -> list[_Task]:
    if not folder.is_dir():
        raise BadInput(f"{folder}: there is no such folder. Give the folder of a bot.")
    tasks: list[_Task] = [
        (str(folder / manager.manifest), partial(prepare_like, folder, manager))
        for manager in MANAGERS.values()
        if (folder / manager.manifest).is_file()
    ]
    if (path := folder / packages.REQUIREMENTS).is_file():
        wanted = packages.read_requirements(path)
        tasks.append((str(path), partial(packages.change_packages, wanted)))
    if not tasks:
        names = ", ".join(manager.manifest for manager in MANAGERS.values())
        raise BadInput(
            f"{folder}: it lists no dependencies. Give a folder with {names} or {path.name}."
        )
    return tasks


def _carry_out(name: str, task: Callable[[], None]) -> bool:
    try:
        with busy(f"Preparing {name}"):
            task()
    except Failed as error:
        complain(f"Could not prepare {name}. {error}")
        return False
    say(f"Prepared {name}.")
    return True
