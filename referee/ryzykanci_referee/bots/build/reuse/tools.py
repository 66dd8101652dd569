"""What Cargo and CMake compile, and how much of it is valid in another folder.

Go needs none of this, because it has one cache for all folders.
"""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from ryzykanci_referee.bots.kits import Language
from ryzykanci_referee.bots.program import Program

_NAME = re.compile(rb"""name\s*=\s*["']([\w-]+)""")


class Tool:
    language: Language
    command: re.Pattern[str]
    """Any other build may do more than this tool knows of, so it starts from nothing."""
    output: str
    """The folder of the finished program."""
    intermediates: tuple[str, ...]
    """What is in `output` that the program does not need to run."""
    dependency_files: tuple[str, ...]
    env: tuple[tuple[str, str], ...] = ()

    def builds(self, program: Program) -> bool:
        in_output = Path(program.run[0]).parent == Path(self.output)
        return in_output and bool(self.command.fullmatch(program.build or ""))

    def reusable(self, donor: Path, sources: Path, kit_files: set[Path]) -> Iterator[Path]:
        """The donor's files to copy. `kit_files` are the `sources` that are still the kit's."""
        raise NotImplementedError

    def copy(self, source: Path, target: Path, old_folder: Path, new_folder: Path) -> None:
        shutil.copy2(source, target)


class Cargo(Tool):
    language = Language.RUST
    command = re.compile(r"cargo build( [\w=,.-]+)+")
    output = "target/release"
    intermediates = (".fingerprint", "build", "deps", "incremental")
    dependency_files = ("Cargo.toml", "Cargo.lock")
    # In a folder that the author shares between projects, Cargo would mix up the revisions.
    env = (("CARGO_BUILD_BUILD_DIR", "target"),)

    def reusable(self, donor: Path, sources: Path, kit_files: set[Path]) -> Iterator[Path]:
        output = donor / self.output
        # An author's build script must not find what it wrote for another revision.
        own_packages = {
            os.fsdecode(name)
            for manifest in sources.rglob("Cargo.toml")
            if manifest.with_name("build.rs") not in kit_files
            for name in _NAME.findall(manifest.read_bytes())
        }
        for package in output.glob("build/*"):
            if package.name.rpartition("-")[0] not in own_packages:
                yield from package.rglob("*")
        yield from output.glob("deps/*")
        yield from output.glob(".fingerprint/*/*")


class CMake(Tool):
    """CMake's cache is not copied, so every revision is configured afresh."""

    language = Language.CPP
    command = re.compile(r"cmake -P build\.cmake")
    output = "build"
    intermediates = ("CMakeCache.txt", "CMakeFiles", "generated")
    dependency_files = ("CMakeLists.txt",)

    def reusable(self, donor: Path, sources: Path, kit_files: set[Path]) -> Iterator[Path]:
        if not any(path.name == "protocol.cmake" for path in kit_files):
            return  # The generated code would not show that its command has changed.
        output = donor / self.output
        yield from output.glob("generated/ryzykanci/v1/*")
        for pattern in ("flags.make", "compiler_depend.ts"):
            yield from output.glob(f"CMakeFiles/*.dir/{pattern}")
        for headers in output.glob("CMakeFiles/*.dir/**/*.o.d"):
            if (compiled := headers.with_suffix("")).exists():
                yield from (headers, compiled)

    def copy(self, source: Path, target: Path, old_folder: Path, new_folder: Path) -> None:
        """An object's flags and its list of headers must name the new folder."""
        if source.suffix not in (".d", ".make"):
            shutil.copy2(source, target)
            return
        text, old, new = source.read_bytes(), bytes(old_folder), bytes(new_folder)
        if source.suffix == ".d":
            old, new = (path.replace(b" ", b"\\ ") for path in (old, new))
            if old not in text or re.search(rb"[#$]", new):
                raise OSError(f"{source} cannot be moved to {new_folder}.")
        target.write_bytes(text.replace(old, new))
        shutil.copystat(source, target)


def tool_of(program: Program) -> Tool | None:
    return next((tool for tool in (Cargo(), CMake()) if tool.builds(program)), None)
