"""`ryzykanci prepare`"""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies import packages
from ryzykanci_referee.bots.build.dependencies.libraries import (
    MANAGERS,
    downloads_for,
    maven_download,
    prepare_kit,
)
from ryzykanci_referee.bots.kits import Language
from ryzykanci_referee.bots.sandbox.inventory import added_packages
from ryzykanci_referee.bots.sandbox.probe import local_sandbox, require_sandbox
from ryzykanci_referee.cli.terminal import busy, complain, say, warn
from ryzykanci_referee.errors import Failed


def prepare(
    lang: Annotated[
        list[Language] | None, Option(case_sensitive=False, help="Prepare only this kit.")
    ] = None,
    like: Annotated[
        list[Path] | None,
        Option(
            metavar="FOLDER",
            help="This bot's dependencies. Read its build files first: they run with no sandbox.",
        ),
    ] = None,
    package: Annotated[
        list[str] | None, Option(metavar="NAME", help="Add a Python package, such as numpy.")
    ] = None,
    remove_package: Annotated[
        list[str] | None, Option(metavar="NAME", help="Remove an added Python package.")
    ] = None,
    maven: Annotated[
        list[str] | None,
        Option(metavar="GROUP:ARTIFACT:VERSION", help="Add a Maven artifact and what it needs."),
    ] = None,
) -> None:
    """Download what sandboxed builds need, because they have no network.

    With no option, it prepares each kit whose toolchain is installed. Options can be repeated.
    """
    tasks = [task for folder in like or [] for task in downloads_for(folder)]
    if package or remove_package:
        wanted = packages.parsed(package or [], "--package")
        unwanted = packages.parsed(remove_package or [], "--remove-package")
        tasks.append(("Python packages", partial(packages.change_packages, wanted, unwanted)))
    if maven:
        tasks.append(maven_download(maven))
    require_sandbox(local_sandbox())
    for language in lang or ([] if tasks else _installed_kits()):
        if language in MANAGERS:
            tasks.append((f"the {language} kit", partial(prepare_kit, language, local_sandbox())))
        else:
            say(f"The {language} kit needs no download.")
    succeeded = [_run(*task) for task in tasks]
    if added := added_packages():
        say(f"Python bots can import: {', '.join(map(' '.join, added.items()))}")
    say(f"The cache is {cache_dirs.root()}.")
    raise Exit(0 if all(succeeded) else 1)


def _installed_kits() -> Iterator[Language]:
    for language, manager in MANAGERS.items():
        if shutil.which(manager.program):
            yield language
        else:
            warn(f"The {language} kit is left out, because `{manager.program}` is not on the PATH.")


def _run(name: str, task: Callable[[], None]) -> bool:
    try:
        with busy(f"Preparing {name}"):
            task()
    except Failed as error:
        complain(f"Could not prepare {name}. {error}")
        return False
    say(f"Prepared {name}.")
    return True
