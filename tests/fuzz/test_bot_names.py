"""BOT@REVISION:NAME=VALUE names a bot that can be started, or is refused. So with tune's ranges."""

import os
import subprocess
from pathlib import Path
from random import Random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fuzzing import fuzz, result_or_refusal, timeout
from helpers import need
from ryzykanci_referee.bots.packaging.manifest import parse_manifest
from ryzykanci_referee.bots.packaging.parameter_table import with_defaults
from ryzykanci_referee.runs.compare.search import Search
from ryzykanci_referee.runs.naming import find_bot, with_values

pytestmark = timeout

MANIFEST = """run = "python bot.py"
env = { MODE = "a" }
[parameters]
N = { default = 1, min = -5, max = 9 }
X = { default = 0.5, min = 0.0, max = 2.0 }
"""
NUMBERS = [
    *"0 1 -1 +3 07 0.5 .5 1. -0.0 1e0 1e-7 5e-324 1e-320 1e30 -1e30 1e999 nan inf 1_0 0x1".split(),
    *(str(2**63 - 1), str(-(2**63)), str(2**53 + 1), "0.1", "0.10000000000000002", "1e16"),
]
ODD = [*"@ : , = ~ ~nobody-here / .. - ٣ é".split(), "", " ", "\n", "\0", "\udcff", "\ud800"]
ODD += ["\x1b[2J", "a" * 300, "9" * 5000, "@" * 300, ":" * 300]
BOTS = "bot bot/bot.toml bot/bot.py . v@2 a:N=1 greedy Expert absent loop".split()
REVISIONS = """
    HEAD v1 @ HEAD~1 HEAD~9 HEAD^{tree} HEAD:bot :/first HEAD@{0} @{99} ^HEAD HEAD..HEAD HEAD^!
    --all
""".split()


@st.composite
def words(draw):
    parts = [draw(st.sampled_from(BOTS))]
    if draw(st.booleans()):
        parts += ["@", draw(st.sampled_from(REVISIONS))]
    for index in range(draw(st.integers(0, 2))):
        name = draw(st.sampled_from(["N", "X", "MODE", "PLAYOUTS"]))
        parts += [":,"[index], name, "=", draw(st.sampled_from(NUMBERS))]
    for odd in draw(st.lists(st.sampled_from(ODD), max_size=2)):
        at = draw(st.integers(0, len(parts)))
        parts[at : at + draw(st.integers(0, 1))] = [odd]
    return "".join(parts)


@pytest.fixture
def repository(tmp_path, monkeypatch):
    need("git")
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HOME", str(top := tmp_path / "bots"))
    for name in "bot", "v@2", "a:N=1":
        (top / name).mkdir(parents=True)
        (top / name / "bot.toml").write_text(MANIFEST)
        (top / name / "bot.py").touch()
    (top / "loop").symlink_to("loop")
    monkeypatch.chdir(top)
    for line in "init", "add .", "commit -m first", "tag v1", "commit --allow-empty -m second":
        git = "git -c user.name=a -c user.email=a@example.org"
        subprocess.run(f"{git} {line}".split(), check=True, capture_output=True)


@fuzz(40)
@given(word=words())
@example(word="bot@\0")
@example(word="~\0")
@example(word="bot:MODE=\ud800")
@example(word="a" * 300 + "@HEAD")
def test_names(repository, word):
    with result_or_refusal():
        program = find_bot(word)
        assert program.name.isprintable() and 0 < len(program.name) <= 200
        for name, text in program.variables.items():
            assert b"\0" not in os.fsencode(name + text) and "=" not in name
            if parameter := program.parameters.get(name):
                assert parameter.min <= type(parameter.default)(text) <= parameter.max


@st.composite
def ranges(draw):
    texts = st.sampled_from(NUMBERS) | st.integers(-9, 9).map(str) | st.floats().map(repr)
    chosen = [draw(texts) for _ in range(3)]
    low, default, high = sorted(chosen, key=lambda text: float(text.replace("0x", "")))
    return f"{{ default = {default}, min = {low}, max = {high} }}"


@fuzz(40)
@given(entries=st.lists(ranges(), min_size=1, max_size=2), seed=st.integers(0, 2**128))
def test_each_value_that_tune_tries_can_be_given_to_the_bot_and_saved(entries, seed):
    text = 'run = "a"\n[parameters]\n' + "".join(f"P{n} = {e}\n" for n, e in enumerate(entries))
    path, random, tunable = Path("bot.toml"), Random(seed), {}
    with result_or_refusal():
        program = parse_manifest(text, path, "bot")
        tunable = {name: p for name, p in program.parameters.items() if p.has_range}
    if not tunable:
        return
    search = Search(tunable, seed)
    for _ in range(2):
        search.tell([random.choice([0, 1]) for _ in search.ask()])
    for values in (*search.generations[-1].candidates[:3], search.best):
        given = with_values(program, {name: str(value) for name, value in values.items()})
        saved = parse_manifest(with_defaults(text, path, given.values), path, "bot").parameters
        for name, value in values.items():
            assert saved[name].default == value and saved[name].is_whole == tunable[name].is_whole
