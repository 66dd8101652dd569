"""The docs' commands run."""

import re
import shlex
import shutil
import subprocess
import zipfile

import pytest
import typer

from helpers import PATIENT, ROOT, in_process, need, ryzykanci
from ladders import Club
from ryzykanci import Character, Symbol, Threat
from ryzykanci.v1.referee_pb2 import Decision, GameOver
from ryzykanci_referee.cli.app import make_app
from servers import Dask
from sites import PASSWORD, Server, ok

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# These come before the page's own flags, which therefore win.
SHORTER = {
    "play": ["--games", 1, *PATIENT],
    "tournament": ["--games", 1, "--seats", 2, *PATIENT],
    "compare": ["--games", 2, "--seats", 2, "--jobs", 1, *PATIENT],
    "check": PATIENT,
    "ladder run": ["--games", 1],
    "ladder finals": ["--games-each", 1],
}
# Other tests build every kit, and this would build one again.
QUICKER = {"--lang rust": "--lang python", "prepare  ": "prepare --lang python ", "numpy": "six"}
# The commands that read standard input, run a ladder, use the sandbox or connect to Dask.
NEEDS_A_PROCESS = re.compile(
    r"human|login|prepare|doctor|--scheduler|(submit|run|finals).*--ladder"
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def lines(page):
    return "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()


def shortened(words):
    for count in 1, 2:
        if flags := SHORTER.get(" ".join(words[:count])):
            return [*words[:count], *flags, *words[count:]]
    return words


def follow(page, instead=(), typed=""):
    """Run its ryzykanci, cp and curl lines, and return what they printed."""
    printed = []
    for line in lines(page):
        for old, new in (QUICKER | dict(instead)).items():
            line = line.replace(old, new)
        program, *words = shlex.split(line, comments=True) or [""]
        if program == "ryzykanci" and NEEDS_A_PROCESS.search(" ".join(words)):
            printed.append(ryzykanci(*shortened(words), input=typed, start_new_session=True).stdout)
        elif program == "ryzykanci":
            printed.append(in_process(*shortened(words)).stdout)
        elif program in ("cp", "curl"):
            line += " --fail --noproxy '*'" if program == "curl" else ""
            printed.append(subprocess.check_output(line, shell=True, text=True))
    return printed


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    for name in ("example_bots/ruby", "example_bots/learner", "proto"):
        shutil.copytree(ROOT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    for name in ("RYZYKANCI_CACHE", "XDG_CONFIG_HOME", "TMPDIR"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, str(tmp_path / name))


def test_the_readme(tmp_path):
    (tmp_path / "hoarder.py").write_text(blocks("README.md", "python")[0])
    instead = {"ryzykanci serve": "# tests/web runs it:", "ryzykanci prepare": "# needs bwrap:"}
    narrated, table, human, *_ = follow("README.md", instead, typed="1\n" * 500)
    assert "wins" in narrated and "hoarder" in table and "Round 3" in human


@pytest.mark.long
def test_compare(tmp_path):
    need("git")
    in_process("new", "mybot", "--lang", "python")
    shutil.copy("mybot/strategy.py", "old.py")
    commit = "git -c user.name=test -c user.email=test commit -q --allow-empty -m"
    subprocess.run(f"git init -q; git add mybot; {commit} a; {commit} b", shell=True, check=True)
    reports = follow("docs/compare.md", {"--seats 3": "--seats 3 --games 8"})
    assert [re.search(r"(\d+) games", report)[1] for report in reports] == ["2", "2", "2", "6"]


def test_kits():
    assert "mybot" in follow("docs/kits.md")[1]


def test_learning():
    assert "learner" in follow("docs/learning.md")[0]


def test_lines(tmp_path):
    need("perl", subprocess.run("perl -MJSON::PP -e 1", shell=True).returncode == 0)
    (tmp_path / "mybot").mkdir()
    for name, language in ("bot.toml", "toml"), ("bot.pl", "perl"):
        (tmp_path / "mybot" / name).write_text(blocks("docs/lines.md", language)[0])
    checked, *_, read = follow("docs/lines.md", {"> input.txt": ""})
    assert "is fit to play" in checked
    answers = subprocess.check_output(["perl", "mybot/bot.pl"], input=read, text=True)
    assert answers.count(" the last move\n") == read.count('{"decision":') > 5


def test_the_lines_page_has_every_key_and_name():
    page = (ROOT / "docs/lines.md").read_text("utf-8")
    messages, names = [Decision.DESCRIPTOR, GameOver.DESCRIPTOR], set()
    for field in (field for message in messages for field in message.fields):
        names.add(field.json_name)
        messages += filter(None, [field.message_type])
    names |= {each.name for kind in (Character, Symbol, Threat) for each in kind}
    assert len(names) > 80
    assert {name for name in names if not re.search(f'[`"]{name}[`"]', page)} == set()


def test_protocol():
    need("ruby")
    need("protoc")
    assert "is fit to play" in follow("docs/protocol.md")[2]


def test_viewer(tmp_path):
    follow("docs/viewer.md")
    assert (tmp_path / "game.html").stat().st_size > (tmp_path / "greedy.html").stat().st_size


@pytest.mark.parametrize("page", ["docs/sandbox.md", "docs/ladder.md", "docs/cluster.md"])
def test_the_slow_pages_use_real_commands_and_flags(page):
    """The short form of the long tests below. It parses each command, and runs none."""
    commands = [shlex.split(line, comments=True) for line in lines(page)]
    commands = [words for program, *words in commands if program == "ryzykanci"]
    assert commands
    app = typer.main.get_command(make_app())
    for words in commands:
        command = app
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(command.name, words)


@pytest.mark.long
def test_sandbox(tmp_path):
    need("bwrap")
    in_process("new", "mybot", "--lang", "python")
    (tmp_path / "mybot/requirements.txt").write_text("iniconfig\n")
    assert len(follow("docs/sandbox.md")) == 6
    assert "iniconfig" in ryzykanci("doctor").stdout


@pytest.mark.long
def test_ladder():
    need("bwrap")
    in_process("new", "mybot", "--lang", "python")
    assert "Ada/mybot" in follow("docs/ladder.md")[-1]


def test_site(tmp_path, monkeypatch):
    need("curl")
    need("bwrap")
    in_process("new", "mybot", "--lang", "python")
    shutil.make_archive("mybot", "zip", "mybot")
    with Server(Club(tmp_path)) as server:
        token = ok(server.user("Ada").post("/api/v1/tokens", json={}))["token"]
        instead = {
            "https://bots.example.org": server.url,
            "$RYZYKANCI_API_TOKEN": token,
            "ryzykanci serve": "# It is running:",
        }
        *_, submitted, saved, queued, table = follow("docs/site.md", instead, f"Ada\n{PASSWORD}\n")
    assert "Ada/mybot" in saved
    assert "plays from now on" in submitted and '"digest"' in queued and '"greedy"' in table


@pytest.mark.long
def test_cluster(tmp_path, postgres):
    in_process("ladder", "init", "--ladder", "contest")
    with Dask(tmp_path) as dask:
        dask.start_scheduler()
        dask.start_worker("one")
        instead = {
            "tcp://127.0.0.1:8786": dask.address,
            "postgresql://user@host/name": postgres.new_database(),
        }
        table, moved = follow("docs/cluster.md", instead)
    assert "saboteur" in table and "is now in postgresql://" in moved


def test_upgrading(tmp_path):
    zipfile.ZipFile(ROOT / "tests/release/0.1.0/ladder.zip").extractall(tmp_path / "contest")
    others = {"ryzykanci prepare": "# test_sandbox runs it:", "ryzykanci doctor": "# And this:"}
    saved, verified = follow("docs/upgrading.md", others)
    assert "before-upgrade.zip" in saved and "20 games" in verified


def test_every_page_with_commands_is_followed():
    with_commands = {page.stem.lower() for page in PAGES if blocks(page, "sh")}
    followed = {name.removeprefix("test_").removeprefix("the_") for name in globals()}
    assert with_commands - followed == {"tutorial", "workbench", "review"}  # Followed elsewhere.
