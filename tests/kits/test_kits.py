"""Each kit, as a newcomer gets it. tests/kits/LANGUAGE/kit.toml says how to test it.

Each kit is built once. A test that needs other code lays it over that build.
"""

import filecmp
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import tomllib
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import pytest

from helpers import PATIENT, faults, in_process, need, replays, ryzykanci, summary, with_playouts
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci_referee.bench.kits import PLAYOUT_TIMERS
from ryzykanci_referee.bots.kits import Language, strategy_file
from ryzykanci_referee.bots.launch import command
from ryzykanci_referee.bots.packaging.build_record import NOT_SOURCES
from ryzykanci_referee.bots.packaging.manifest import find_program, read_manifest
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.cli.options import built
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.connection import Connection
from ryzykanci_referee.match.game import Game
from simulators import CHECKS, SIZED_CHECKS, SIZES, vectors

HERE = Path(__file__).parent
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
pytestmark = pytest.mark.timeout(2400)
each_kit = pytest.mark.parametrize("language", [language.value for language in Language])

# tests/sdk/simulator has Python's.
PORTS = [language for language in Language if language != "python"]
each_port = pytest.mark.parametrize("language", [language.value for language in PORTS])

# A test that only builds the kit again is long in the languages where that is slow.
SLOW_TO_REBUILD = {"java", "rust", "cpp"}


def each_rebuild(languages):
    marks = dict.fromkeys(SLOW_TO_REBUILD, pytest.mark.long)
    return pytest.mark.parametrize(
        "language", [pytest.param(k.value, marks=marks.get(k.value, ())) for k in languages]
    )


def about(language):
    return tomllib.loads((HERE / language / "kit.toml").read_text())


def shell(line, folder, **options):
    env = os.environ | {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    return subprocess.run(
        line, shell=True, cwd=folder, env=env, capture_output=True, text=True, **options
    )


def succeed(line, folder, **options):
    done = shell(line, folder, **options)
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


@contextmanager
def laid_over(folder, files):
    """The kit with other files for a while, so that its libraries need not be built again."""
    before = {name: (folder / name).read_bytes() for name in files if (folder / name).exists()}
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    try:
        yield folder
    finally:
        for name in files:
            (folder / name).unlink()
            if name in before:
                (folder / name).write_bytes(before[name])


def events(folder):
    return [replay["events"] for replay in replays(folder)]


def files_in(folder):
    paths = (path for path in folder.rglob("*") if not NOT_SOURCES.intersection(path.parts))
    return {path.relative_to(folder): path for path in paths if path.is_file()}


def with_driver(folder, language, job):
    copies = about(language)[job]["copy"]
    return laid_over(folder, {target: HERE / language / name for name, target in copies.items()})


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    """The folder that holds the kits, with settings that make their builds quicker.

    tests/bots/sandbox builds each kit with its own settings.
    """
    folder = tmp_path_factory.mktemp("kits") / "my bots"
    (folder / ".cargo").mkdir(parents=True)
    shutil.copy(HERE / "rust/config.toml", folder / ".cargo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MAVEN_OPTS", f"{QUICK_JVM} {os.environ.get('MAVEN_OPTS', '')}")
        patch.setenv("CMAKE_BUILD_TYPE", "None")
        yield folder


@pytest.fixture(scope="module")
def kit(parent):
    """The folder of a language's kit, made and built once."""
    made = set()

    def kit(language):
        if language not in made:
            for tool in about(language)["needs"]:
                need(tool)
            if probe := about(language).get("probe"):
                need(" ".join(about(language)["apt"]), shell(probe, HERE).returncode == 0)
            shutil.rmtree(parent / language, ignore_errors=True)
            in_process("new", parent / language, "--lang", language)
            assert (
                strategy_file(parent / language) == parent / language / about(language)["strategy"]
            )
            ryzykanci("play", parent / language, "random", *PATIENT)
            made.add(language)
        return parent / language

    return kit


@pytest.mark.parametrize("games", [80, pytest.param(400, marks=pytest.mark.long)])
@each_kit
def test_it_is_built_once_and_beats_three_random_bots(kit, language, games):
    table = kit(language), *["random"] * 3
    result = summary("play", *table, "--games", games, "--seed", 1, *PATIENT)
    assert "Building" not in result["stderr"]
    assert result["bots"][language]["forfeits"] == 0
    assert result["bots"][language]["wins"] >= 0.4 * games


@each_kit
def test_it_reports_the_time_of_its_decisions(kit, language):
    games = [Game.dealt(deal, 2, deal, STANDARD_DECK) for deal in range(20)]
    with closing(Connection(find_program(str(kit(language))), 0, Clock(1000), Log())) as bot:
        bot.await_hello(60)
        assert any(answer.microseconds for answer in bot.ask(games))


@each_kit
def test_it_passes_check(kit, language):
    steps = json.loads(ryzykanci("check", kit(language), "--json", *PATIENT).stdout)["steps"]
    assert [step for step in steps if step["outcome"] != "ok"] == []


@each_kit
def test_it_plays_over_tcp(kit, language):
    result = summary("play", kit(language), "random", *PATIENT, env={"RYZYKANCI_TRANSPORT": "tcp"})
    assert result["bots"][language]["forfeits"] == 0


@each_kit
def test_run_by_hand_it_says_how_to_use_it(kit, language):
    run = command(find_program(str(kit(language))))
    done = subprocess.run(run, cwd=kit(language), capture_output=True, text=True)
    assert done.returncode == 2 and "ryzykanci play" in done.stderr


@pytest.mark.parametrize(
    ("seats", "games", "each"), [(3, 6, 3), pytest.param(4, 36, 24, marks=pytest.mark.long)]
)
def test_all_six_play_one_tournament(kit, seats, games, each):
    kits = [kit(name.value) for name in Language]
    result = summary("tournament", *kits, "--seats", seats, "--games", games, *PATIENT)
    assert [(s["games"], s["forfeits"]) for s in result["standings"]] == [(each, 0)] * 6


@each_kit
def test_its_formatter_linter_and_unit_test_pass(kit, language):
    assert about(language)["checks"]
    for line in about(language)["checks"]:
        succeed(line, kit(language))


@pytest.mark.long
def test_the_cpp_kit_passes_static_analysis(kit):
    succeed(about("cpp")["long_check"], kit("cpp"))


@each_rebuild(Language)
def test_an_error_costs_one_game(kit, language, tmp_path):
    strategy, fail = kit(language) / about(language)["strategy"], about(language)["fail"]
    source = strategy.read_text()
    assert source.count(fail["old"]) == 1
    strategy.write_text(source.replace(fail["old"], fail["new"]))
    try:
        words = ["--games", 8, "--seed", 1, "--replays", tmp_path, *PATIENT]
        result = summary("play", kit(language), kit(language), *words)
    finally:
        strategy.write_text(source)
    assert faults(tmp_path) == [["FAULT_ERROR"]] * 8
    assert "planted" in result["stderr"]


@each_kit
def test_its_functions_agree_with_the_vectors(kit, language):
    def joined(numbers):
        return " ".join(map(str, numbers))

    cases = [(f"card {v['card']}", [f"{v['character']} {v['symbol']}"]) for v in vectors("cards")]
    cases += [(f"score {joined(v['cards'])}", [str(v["score"])]) for v in vectors("scores")]
    for v in vectors("threats"):
        question = f"outcomes {joined([v['threat'], v['position'], *v['expedition']])}"
        cases.append((question, sorted(map(joined, v["outcomes"]))))

    with with_driver(kit(language), language, "vectors") as folder:
        questions = "".join(f"{question.strip()}\n" for question, _ in cases)
        lines = succeed(about(language)["vectors"]["run"], folder, input=questions)
    answers = [sorted(line.split("|")) for line in lines.splitlines()]
    assert list(zip([question for question, _ in cases], answers, strict=True)) == cases


@pytest.fixture(scope="module")
def drivers(kit):
    """Builds a language's driver once, and gives a function from commands to its answers."""

    @cache
    def driver(language):
        folder, how = kit(language), about(language)["simulator"]
        with with_driver(folder, language, "simulator"):
            succeed(how["build"], folder)
        return lambda lines: succeed(how["run"], folder, input="\n".join([*lines, ""])).splitlines()

    return driver


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__[6:])
@each_port
def test_its_simulator_agrees_with_the_python_rules(drivers, language, check):
    check(drivers(language))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("check", SIZED_CHECKS, ids=lambda check: check.__name__[6:])
@each_port
def test_its_simulator_agrees_on_many_cases(drivers, language, check, size):
    check(drivers(language), size)


@pytest.mark.parametrize("games", [20, pytest.param(60, marks=pytest.mark.long)])
@each_kit
def test_its_search_bot_repeats_its_games_beats_greedy_and_is_tidy(kit, language, games, tmp_path):
    in_process("new", tmp_path / "search", "--lang", language, "--search")
    with_playouts(tmp_path / "search", 300)
    files, folder = files_in(tmp_path / "search"), kit(language)
    changed = {n: p for n, p in files.items() if not filecmp.cmp(p, folder / n, shallow=False)}
    assert Path(about(language)["strategy"]) in changed

    with laid_over(folder, changed):
        words = "play", folder, *["greedy"] * 3, "--seed", 1, *PATIENT
        result = summary(*words, "--games", games, "--replays", tmp_path / "a")
        assert result["bots"][language]["forfeits"] == 0
        assert result["bots"][language]["wins"] >= 0.4 * games
        summary(*words, "--games", 2, "--replays", tmp_path / "b")
        assert replays(tmp_path / "b") == replays(tmp_path / "a")[:2]
        tunable = {n: p for n, p in read_manifest(folder).parameters.items() if p.has_range}
        for name, parameter in tunable.items():
            other = f"{folder}:{name}={parameter.max}"
            summary("play", other, *words[2:], "--games", 2, "--replays", tmp_path / name)
            assert events(tmp_path / name) != events(tmp_path / "b"), f"{name} changes nothing"
        for line in about(language)["search_checks"]:
            succeed(line, folder)

        with_playouts(folder, "")
        clock = "--move-ms", 5, "--reserve-ms", 20_000
        result = summary("play", folder, *["random"] * 4, "--games", 2, *clock)
        assert result["bots"][language]["forfeits"] == 0


@each_rebuild(Language)
def test_the_simulator_example_in_its_readme_runs(kit, language, tmp_path):
    """It goes where the planted error does, with its imports first."""
    folder, how = kit(language), about(language)
    example = re.search(
        r"(?s)## The simulator.*?```\w+\n(.*?)```", (folder / "README.md").read_text()
    )
    imports, _, body = example[1].rpartition("\n\n")
    assert len(example[1].splitlines()) <= 12
    if language == "python":
        body = textwrap.indent(body, " " * 8)
    source = (folder / how["strategy"]).read_text()
    source = source.replace(how["fail"]["old"], body + how["fail"]["old"])
    source = source.replace(how["imports_before"], f"{imports}\n{how['imports_before']}", 1)
    (tmp_path / "edited").write_text(source)
    with laid_over(folder, {how["strategy"]: tmp_path / "edited"}):
        result = summary("play", folder, "random", "random", "--replays", tmp_path, *PATIENT)
    assert result["bots"][language]["forfeits"] == 0
    assert " replies, " in json.dumps(replays(tmp_path))


@each_rebuild(PORTS)
def test_its_benchmark_plays_out_whole_rounds(kit, language):
    with laid_over(kit(language), files_in(PLAYOUT_TIMERS / language)) as folder:
        run = command(built(find_program(str(folder)), None))
        said = subprocess.check_output(run, cwd=folder, input="2000\n", text=True)
    seconds, cards = map(float, said.split())
    assert seconds > 0 and cards / 2000 == pytest.approx(2.98, abs=0.2)


@pytest.mark.long
def test_the_rust_strategy_is_compiled_without_the_grpc_client(kit):
    folder = kit("rust")
    succeed("cargo rustc --release --target-dir target --bin bot -- --emit=llvm-ir", folder)
    code = "".join(path.read_text() for path in folder.glob("target/release/deps/bot-*.ll"))
    functions = [line for line in code.splitlines() if line.startswith("define")]
    assert any("strategy" in line for line in functions)
    assert [line for line in functions if "tonic" in line or "hyper" in line] == []


@pytest.mark.long
def test_a_java_edit_does_not_compile_the_protocol_again(kit, tmp_path):
    folder, strategy = kit("java"), about("java")["strategy"]
    built(find_program(str(folder)), None)
    classes = folder / "target/classes"
    before = (classes / "ryzykanci/v1/View.class").stat().st_mtime_ns
    (tmp_path / "edited").write_text((folder / strategy).read_text().replace("hoping", "planted"))
    with laid_over(folder, {strategy: tmp_path / "edited"}):
        built(find_program(str(folder)), None)
    assert b"planted" in (classes / "bot/Strategy.class").read_bytes()
    assert (classes / "ryzykanci/v1/View.class").stat().st_mtime_ns == before


def test_new_keeps_what_a_folder_holds(tmp_path):
    (tmp_path / "strategy.py").write_text("mine")
    assert "not empty" in in_process("new", tmp_path, status=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert "typescript" in in_process("new", tmp_path / "b", "--lang", "cobol", status=2).stderr
