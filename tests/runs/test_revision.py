"""A revision's build reuses compiled libraries, and never runs another revision's code.

The small bots here have a part of a kit as their library. They print a word, and do not play.
"""

import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from benchmark_rebuilds import git

from helpers import PATIENT, eventually, need, processes_in, start, summary
from ryzykanci_referee.bots.build.reuse import seed
from ryzykanci_referee.bots.build.run import build_in_place
from ryzykanci_referee.bots.kits import KITS, Language, copy_over, create_kit, strategy_file
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.runs.revision import find_revised

pytestmark = pytest.mark.timeout(2400)
long = pytest.mark.long
each_tool = pytest.mark.parametrize("language", ["rust", "cpp"])

# It stands before the compiler, and writes down each source file.
WRAPPER = """\
#!/bin/sh
for word; do case $word in *.rs|*.cpp|*.cc) echo "$word" >>"$0.log";; esac; done
"$@" || exit
case $* in *main.*) if rm "$0.hang" 2>/dev/null; then sleep 600; fi;; esac
"""
SMALL = {
    "rust": {
        "Cargo.toml": (
            '[package]\nname = "bot"\nedition = "2024"\n[workspace]\n'
            '[dependencies]\nsimulator = { path = "simulator" }\n'
            "[profile.release]\nopt-level = 0\n"
        ),
        "src/main.rs": 'use simulator as _;\nfn main() { print!("{}", include!("../../word")); }\n',
    },
    "cpp": {
        "CMakeLists.txt": (
            "cmake_minimum_required(VERSION 3.21)\nproject(bot LANGUAGES CXX)\n"
            "set(CMAKE_CXX_STANDARD 17)\ninclude_directories(.)\n"
            "add_library(simulator STATIC simulator/piles.cpp)\n"
            "add_executable(bot main.cpp)\ntarget_link_libraries(bot simulator)\n"
        ),
        "main.cpp": '#include <cstdio>\nint main() { std::printf(\n#include "../word"\n); }\n',
    },
}
BORROWED = {"rust": [], "cpp": ["build.cmake", "kit/protocol.cmake"]}
MAIN = {"rust": "main.rs", "cpp": "main.cpp"}
LIBRARY = {"rust": "lib.rs", "cpp": "piles.cpp"}
INCLUDED = {"rust": "simulator/src/cards.rs", "cpp": "simulator/cards.h"}
TOOL = {"rust": "cargo", "cpp": "cmake", "go": "go", "typescript": "npm", "java": "mvn"}


class Repository:
    def __init__(self, parent):
        self.top, self.wrapper = parent / "my repository", parent / "wrapper"
        self.bot, self.revisions = self.top / "bot", parent / "cache/revisions"
        self.bot.mkdir(parents=True)
        self.wrapper.write_text(WRAPPER)
        self.wrapper.chmod(0o755)
        git(self.top, "init")

    def write(self, files):
        for name, text in files.items():
            (self.bot / name).parent.mkdir(parents=True, exist_ok=True)
            (self.bot / name).write_text(text)

    def commit(self, word, files=None):
        """The word is also the revision's tag."""
        self.write({"../word": f'"{word}"\n'} | (files or {}))
        git(self.top, "add", ".")
        git(self.top, "commit", "-m", word)
        git(self.top, "tag", word)

    def build(self, revision=None):
        program = find_revised(f"{self.bot}@{revision}" if revision else str(self.bot))
        build_in_place(program)
        return program

    def says(self, revision=None):
        program = self.build(revision)
        return subprocess.check_output(program.run, cwd=program.folder, text=True)

    def compiled(self):
        """Since the last call."""
        log = Path(f"{self.wrapper}.log")
        log.touch()
        names = {Path(line).name for line in log.read_text().splitlines()}
        log.unlink()
        return names - {"CMakeCXXCompilerABI.cpp"}  # CMake tries the compiler with it.

    def state(self):
        infos = {path: path.lstat() for path in self.top.rglob("*")}
        return {path: (i.st_size, i.st_mtime_ns, i.st_ctime_ns) for path, i in infos.items()}


@pytest.fixture
def empty(tmp_path, monkeypatch, language):
    need("git")
    need(TOOL[language])
    repository = Repository(tmp_path)
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))
    for name in ("RUSTC_WRAPPER", "CMAKE_CXX_COMPILER_LAUNCHER"):
        monkeypatch.setenv(name, str(repository.wrapper))
    yield repository
    shutil.rmtree(tmp_path)


@pytest.fixture
def small(empty, language):
    kit = KITS / language
    copy_over(kit / "simulator", empty.bot / "simulator")
    borrowed = {n: (kit / n).read_text() for n in ["bot.toml", ".gitignore", *BORROWED[language]]}
    empty.commit("one", borrowed | SMALL[language])
    return empty


def broken(repository, language):
    """A change to a file that the library includes."""
    return {INCLUDED[language]: (repository.bot / INCLUDED[language]).read_text() + "planted !\n"}


@each_tool
def test_a_revision_compiles_only_the_authors_code_and_changes_nothing(small, language):
    small.commit("two")
    find_revised(f"{small.bot}@one")  # As in a command: it is copied before anything is built.
    assert small.says() == "two"
    assert small.compiled() == {MAIN[language], LIBRARY[language]}
    before = small.state()
    assert small.says("one") == "one"
    assert small.compiled() == {MAIN[language]}
    assert not build_in_place(find_revised(f"{small.bot}@one"))
    assert small.state() == before


@each_tool
def test_revisions_help_each_other_and_few_keep_their_libraries(small, language):
    words = ["one", "two", "three"]
    for word in words[1:]:
        small.commit(word)
    small.build("one")
    small.compiled()
    with ThreadPoolExecutor() as threads:
        assert list(threads.map(small.says, words)) == words
    assert small.compiled() == {MAIN[language]}
    small.commit("four")
    assert small.says("four") == "four"
    libraries = list(small.revisions.rglob({"rust": "*.rlib", "cpp": "piles.cpp.o"}[language]))
    assert len(libraries) == 2


@each_tool
def test_a_revision_with_a_broken_library_fails_and_harms_no_other(small, language):
    small.build("one")
    small.commit("two")
    small.commit("three", broken(small, language))
    with pytest.raises(Failed, match="planted"):
        small.build("three")
    small.compiled()
    assert small.says("two") == "two"
    assert small.compiled() == {MAIN[language]}


@long
@each_tool
@pytest.mark.parametrize("what", ["file", "folder"])
def test_a_source_that_was_moved_into_the_working_folder_is_not_taken_as_compiled(
    small, language, what
):
    shutil.copytree(small.bot / "simulator", small.top / "sound")
    small.commit("two", broken(small, language))
    (small.bot / "simulator").rename(small.top / "broken")
    (small.top / "sound").rename(small.bot / "simulator")
    small.build()
    if what == "file":
        name = INCLUDED[language]
        (small.top / name.replace("simulator", "broken")).replace(small.bot / name)
    else:
        (small.bot / "simulator").rename(small.top / "sound")
        (small.top / "broken").rename(small.bot / "simulator")
    with pytest.raises(Failed, match="planted"):
        small.build("two")


@long
@each_tool
def test_the_working_folder_may_hold_a_library_that_was_built_from_undone_edits(small, language):
    path = small.bot / INCLUDED[language]
    source = path.read_text()
    path.write_text(source + "// edited\n")
    small.build()
    path.write_text(source)
    small.compiled()
    assert small.says("one") == "one"
    assert small.compiled() == {MAIN[language], LIBRARY[language]}


@long
@each_tool
def test_a_killed_build_is_done_again(small, language):
    small.commit("two")
    small.build()
    hang = Path(f"{small.wrapper}.hang")
    hang.touch()
    with start("compare", f"{small.bot}@one", "random") as referee:
        eventually(lambda: not hang.exists())
        referee.kill()
    eventually(lambda: not processes_in(small.revisions))
    assert [small.says("two"), small.says("one")] == ["two", "one"]


@long
@each_tool
@pytest.mark.parametrize("damage", ["garbage", "future", "too large"])
def test_an_unfit_donor_costs_only_time(small, language, damage, monkeypatch):
    small.commit("two")
    small.build()
    output = small.bot / {"rust": "target/release/deps", "cpp": "build/CMakeFiles"}[language]
    for path in filter(Path.is_file, output.parent.rglob("*")):
        if damage == "future":
            os.utime(path, (time.time() + 3600,) * 2)
        elif damage == "garbage" and path.suffix in (".rlib", ".rmeta", ".o"):
            path.write_text("garbage\0")
    if damage == "too large":
        monkeypatch.setattr(seed, "_LARGEST_DONOR", 1000)
    small.compiled()
    assert small.says("one") == "one"
    assert LIBRARY[language] in small.compiled()


@long
@each_tool
def test_committed_build_products_are_not_run(small, language):
    small.build()
    small.commit("two", {".gitignore": ""})
    # As in any folder, it takes two builds to tell these products from sources.
    assert [small.says("two"), small.says("two")] == ["two", "two"]
    assert not build_in_place(find_revised(f"{small.bot}@two"))


@long
@pytest.mark.parametrize("language", ["rust"])
def test_a_build_script_and_a_dependency_are_the_revisions_own(small, language):
    """The script keeps its old output, and does not tell Cargo what it reads."""
    files = {
        "build.rs": """fn main() {
            println!("cargo::rerun-if-changed=build.rs");
            let out = std::env::var("OUT_DIR").unwrap() + "/word";
            if !std::fs::exists(&out).unwrap() { std::fs::copy("../word", out).unwrap(); }
        }""",
        "src/main.rs": """fn main() {
            let word = include!(concat!(env!("OUT_DIR"), "/word"));
            print!("{word} {} {}", helper::WORD, env!("CARGO_MANIFEST_DIR"));
        }""",
    }
    for word in ("two", "three"):
        dependency = f'[dependencies]\nhelper = {{ path = "{word}" }}'
        files |= {
            "Cargo.toml": SMALL["rust"]["Cargo.toml"].replace("[dependencies]", dependency),
            f"{word}/Cargo.toml": '[package]\nname = "helper"\nedition = "2024"\n',
            f"{word}/src/lib.rs": f'pub const WORD: &str = "{word}";',
        }
        small.commit(word, files)
    small.commit("four")
    small.build()
    assert small.says("three") == f"three three {small.build('three').folder}"
    assert small.says("two") == f"two two {small.build('two').folder}"


@long
@pytest.mark.parametrize("language", ["rust"])
def test_a_revision_keeps_out_of_the_authors_shared_build_folder(small, language, monkeypatch):
    monkeypatch.setenv("CARGO_BUILD_BUILD_DIR", str(small.top / ".git/shared"))
    small.commit("two")
    small.build()
    before = small.state()
    assert small.says("one") == "one"
    assert small.state() == before


@long
@pytest.mark.parametrize("language", ["cpp"])
def test_cmake_options_and_flags_are_the_revisions_own(small, language):
    for word in ("two", "three"):
        option = f'set(WORD {word} CACHE STRING "")\nadd_compile_definitions(WORD="${{WORD}}")\n'
        lists = SMALL["cpp"]["CMakeLists.txt"].replace("add_library", option + "add_library")
        main = "#include <cstdio>\nint main() { std::printf(WORD); }\n"
        small.commit(word, {"CMakeLists.txt": lists, "main.cpp": main})
    small.build()
    small.compiled()
    assert small.says("two") == "two"
    assert small.compiled() == {"main.cpp", "piles.cpp"}


@long
@pytest.mark.parametrize("language", ["rust"])
def test_a_committed_link_does_not_lead_the_clean_up_to_the_authors_files(small, language):
    (outside := small.top.parent / "outside/release/deps/mine").mkdir(parents=True)
    (small.bot / "target").symlink_to(outside.parents[2])
    small.commit("two", {".gitignore": ""})
    assert small.says("two") == "two"
    assert outside.exists()


@long
@pytest.mark.parametrize("language", ["rust", "cpp", "go", "java", "typescript"])
def test_each_revision_of_a_kit_plays_its_own_strategy(empty, language, tmp_path):
    create_kit(empty.bot, Language(language))
    strategy = strategy_file(empty.bot)
    source = strategy.read_text()
    for word in ("one", "two", "three"):
        empty.commit(word, {strategy: source.replace("hoping for", f"planted {word}")})
    empty.build()
    empty.compiled()
    before = empty.state()
    expected = {"rust": {"main.rs"}, "cpp": {"strategy.cpp"}}.get(language, set())
    for word in ("one", "two"):
        folder, replays = empty.build(word).folder, tmp_path / word
        assert empty.compiled() == expected
        summary("play", folder, "random", "--seed", 1, "--replays", replays, *PATIENT)
        assert f"planted {word}" in "".join(path.read_text() for path in replays.iterdir())
        assert empty.state() == before
        if word == "one":
            shutil.rmtree(empty.bot)  # From here on, only the other revision can help.
            before = empty.state()


@long
@pytest.mark.parametrize("language", ["typescript"])
def test_revisions_share_their_packages_only_if_they_list_the_same(empty, language):
    create_kit(empty.bot, Language(language))
    empty.commit("one")
    empty.commit("two")
    empty.commit("three", {"package.json": (empty.bot / "package.json").read_text() + "\n"})
    folders = [empty.build(word).folder for word in ("one", "two", "three")]
    one, two, three = (folder / "node_modules/typescript/package.json" for folder in folders)
    assert one.samefile(two) and not one.samefile(three)
