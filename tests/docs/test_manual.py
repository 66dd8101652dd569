"""The docs' commands run, and their links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from helpers import PATIENT, ROOT, need, ryzykanci
from ladders import Club
from servers import Dask
from sites import PASSWORD, Server, ok

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHORTER = {
    "play": ["--games", 1, *PATIENT],
    "tournament": ["--games", 1, *PATIENT],
    "compare": ["--games", 8, *PATIENT],
    "check": PATIENT,
    "ladder run": ["--games", 1],
    "ladder finals": ["--games-each", 1],
}
# Other tests build every kit, and this would build one again.
QUICKER = {"--lang rust": "--lang python", "prepare  ": "prepare --lang python ", "numpy": "six"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def follow(page, instead=(), typed=""):
    """Run its ryzykanci, cp and curl lines, and return what they printed."""
    printed = []
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        for old, new in (QUICKER | dict(instead)).items():
            line = line.replace(old, new)
        program, *words = shlex.split(line, comments=True) or [""]
        if program == "ryzykanci":
            more = SHORTER.get(words[0]) or SHORTER.get(" ".join(words[:2]), [])
            printed.append(ryzykanci(*words, *more, input=typed, start_new_session=True).stdout)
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
    instead = {"ryzykanci serve": "# tests/web runs it:"}
    narrated, table, human, *_ = follow("README.md", instead, typed="1\n" * 500)
    assert "wins" in narrated and "hoarder" in table and "Round 3" in human


def test_compare(tmp_path):
    need("git")
    ryzykanci("new", "mybot", "--lang", "python")
    shutil.copy("mybot/strategy.py", "old.py")
    commit = "git -c user.name=test -c user.email=test commit -q --allow-empty -m"
    subprocess.run(f"git init -q; git add mybot; {commit} a; {commit} b", shell=True, check=True)
    assert ["8 games" in said for said in follow("docs/compare.md")] == [True, True, False]


def test_kits():
    assert "mybot" in follow("docs/kits.md")[1]


def test_learning():
    assert "learner" in follow("docs/learning.md")[0]


def test_protocol():
    need("ruby")
    need("protoc")
    assert "is fit to play" in follow("docs/protocol.md")[2]


def test_viewer(tmp_path):
    follow("docs/viewer.md")
    assert (tmp_path / "game.html").stat().st_size > (tmp_path / "greedy.html").stat().st_size


def test_sandbox(tmp_path):
    need("bwrap")
    ryzykanci("new", "mybot", "--lang", "python")
    (tmp_path / "mybot/requirements.txt").write_text("iniconfig\n")
    assert len(follow("docs/sandbox.md")) == 6
    assert "iniconfig" in ryzykanci("doctor").stdout


def test_ladder():
    need("bwrap")
    ryzykanci("new", "mybot", "--lang", "python")
    assert "Ada/mybot" in follow("docs/ladder.md")[-1]


def test_site(tmp_path, monkeypatch):
    need("curl")
    need("bwrap")
    ryzykanci("new", "mybot", "--lang", "python")
    shutil.make_archive("mybot", "zip", "mybot")
    with Server(Club(tmp_path)) as server:
        token = ok(server.user("Ada").post("/api/v1/tokens", json={}))["token"]
        instead = {
            "https://bots.example.org": server.url,
            "$RYZYKANCI_API_TOKEN": token,
            "ryzykanci serve": "# It is running:",
        }
        *_, submitted, queued, table = follow("docs/site.md", instead, f"Ada\n{PASSWORD}\n")
    assert "plays from now on" in submitted and '"digest"' in queued and '"greedy"' in table


def test_cluster(tmp_path, postgres):
    ryzykanci("ladder", "init", "--ladder", "contest")
    with Dask(tmp_path) as dask:
        dask.start_scheduler()
        dask.start_worker("one")
        instead = {
            "tcp://127.0.0.1:8786": dask.address,
            "postgresql://user@host/name": postgres.new_database(),
        }
        table, moved = follow("docs/cluster.md", instead)
    assert "saboteur" in table and "is now in postgresql://" in moved


def test_every_page_with_commands_is_followed():
    with_commands = {page.stem.lower() for page in PAGES if blocks(page, "sh")}
    followed = {name.removeprefix("test_").removeprefix("the_") for name in globals()}
    assert with_commands - followed == {"tutorial"}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert os.path.exists(target), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
