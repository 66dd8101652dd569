"""Which kind of reuse a build gets."""

from collections.abc import Callable
from pathlib import Path

from ryzykanci_referee.bots.build.reuse.node_modules import build_with_shared_packages
from ryzykanci_referee.bots.build.reuse.revision_copy import RevisionCopy
from ryzykanci_referee.bots.build.reuse.seed import build_from_donor
from ryzykanci_referee.bots.build.reuse.tools import tool_of
from ryzykanci_referee.bots.program import Program


def build_with_reuse(program: Program, folder: Path, build: Callable[[Program], None]) -> None:
    """Call `build`. If the folder is a revision's, prepare it before and tidy it after."""
    revision = RevisionCopy.around(folder)
    if revision is None or revision.leads_elsewhere(folder):
        build(program)
    elif (tool := tool_of(program)) and not revision.leads_elsewhere(folder / tool.output):
        build_from_donor(tool, revision, program, folder, build)
    else:
        build_with_shared_packages(program, folder, build)
