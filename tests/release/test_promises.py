"""What each release offered still works, and what it stored still opens.

`scripts/record_release.py` made the folders beside this file. They are never edited.
"""

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from surface import SURFACES

from helpers import ROOT, need, ryzykanci
from ladders import Club
from ryzykanci_referee.ladder.results.shared_code import kit_fingerprints
from sites import Server, ok

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/ladder.zip"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
WORDING = re.compile(r" needs \(.*| takes argument \d+| takes| at \d+| by name")


def test_there_is_a_release_to_keep():
    assert RELEASES


@each_release
@pytest.mark.parametrize("surface", SURFACES)
def test_nothing_is_taken_away(release, surface):
    need("PettingZoo", surface != "sdk.txt" or find_spec("pettingzoo") is not None)
    promised = set((release / surface).read_text().splitlines())
    assert promised and sorted(promised - set(SURFACES[surface]())) == []


@pytest.mark.parametrize("surface", ["sdk.txt", "commands.txt"])
def test_only_what_the_docs_list_is_promised(surface):
    """The first release promised some more. The API's routes are listed on the site."""
    need("PettingZoo", surface != "sdk.txt" or find_spec("pettingzoo") is not None)
    docs = " ".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    code = " ".join(re.findall(r"```.*?```|`.*?`", docs, re.DOTALL))
    listed = set(re.findall(r"\w+", code)) | set(re.findall(r"[\w-]+", code))
    lines = set(SURFACES[surface]()) - set((RELEASES[0] / surface).read_text().splitlines())
    names = {name for line in lines for name in re.findall(r"[\w-]+", WORDING.sub("", line))}
    assert names and sorted(names - listed - {"ryzykanci_referee"}) == []


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name)
def test_its_kits_are_not_taken_for_shared_code(release):
    """The second release's list includes the first's kits."""
    released = set((release / "kits.txt").read_text().split())
    assert released and sorted(released - kit_fingerprints()) == [], "Add these to _OLD_KITS."


@each_release
def test_the_protocol_only_grows(release):
    buf = Path(sys.executable).with_name("buf")
    command = [buf, "breaking", ROOT / "proto", "--against", release / "protocol.binpb"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@each_release
def test_its_replays_open(release, tmp_path):
    for replay in (release / "replays").iterdir():
        recorded = json.loads(replay.read_text("utf-8"))
        summary = json.loads(ryzykanci("replay", replay, "--json").stdout)
        assert (summary["verified"], summary["events"]) == (True, len(recorded["events"]))
        assert "zażółć" in ryzykanci("replay", replay).stdout
        ryzykanci("replay", replay, "--html", tmp_path / f"{replay.stem}.html")


@each_release
def test_its_ladder_opens_whole_and_plays_on(release, tmp_path, new_database):
    recorded = json.loads((release / "ladder.json").read_text("utf-8"))
    club = Club.restored(tmp_path, release / "ladder.zip", new_database())
    assert {table: club.count(table) for table in recorded["rows"]} == recorded["rows"]
    now = club.json("standings")
    assert now["games"] == recorded["games"]
    for row, then in zip(now["standings"], recorded["standings"], strict=True):
        assert {key: row[key] for key in then} == pytest.approx(then)
    assert "thinking" in club.do("log", "--owner", "Żółw").stdout
    if "people" in recorded:  # 0.1.0 had no grades for each person.
        club.do("export", tmp_path / "export")
        grades = json.loads((tmp_path / "export/people.json").read_text("utf-8"))
        for row, then in zip(grades, recorded["people"], strict=True):
            assert {key: row[key] for key in then} == pytest.approx(then)

    club.set(move_ms=1000, reserve_ms=20_000)
    table = club.json("run", "--games", 4)
    assert table["games"] == recorded["games"] + 4
    assert not any(row["forfeits"] for row in table["standings"])
    assert club.problems() == []
    with Server(club) as server:
        signed_in = {"nickname": "Żółw", "password": "kept for good"}
        assert ok(server.stranger().post("/api/v1/session", json=signed_in))["nickname"] == "Żółw"
        if recorded["rows"].get("reviews"):
            assert ok(server.stranger().get("/api/v1/games/1/review"))["status"] == "done"
            assert server.stranger().get("/games/1").is_success
