"""Submissions that wait for packages, on a ladder without a site."""

import csv
import json
import shutil
import signal
from datetime import timedelta

import pytest

from helpers import command, eventually, need, start
from ladders import planned_and_played
from registries import SECRET, bot_needing
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.check.steps import Check
from ryzykanci_referee.ladder.bots import package_requests, submissions
from ryzykanci_referee.ladder.bots.builds import LadderBuilds, stored_program
from ryzykanci_referee.ladder.db.models import Submission
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people.actions import SHELL
from ryzykanci_referee.ladder.views.queues import get_submission

CARGO = '[package]\nname = "bot"\n[lib]\npath = "lib.rs"\n[dependencies]\n'


@pytest.fixture(autouse=True)
def short_check(registries, monkeypatch):
    """In this process, a bot passes once it has started. The rest of a check takes seconds."""
    running = Check._running
    monkeypatch.setattr(Check, "_running", lambda self: iter([next(running(self))]))
    registries.wheel("dice", "1.0")


class Desk:
    def __init__(self, club, sandboxed=False):
        if sandboxed:
            need("bwrap")
        self.club, self.ladder = club, Ladder(club.folder, sandboxed)

    def submit(self, owner, requirements="", top="", at=None, name="bot", **more):
        shutil.rmtree(folder := self.club.parent / name, ignore_errors=True)
        upload = pack(bot_needing(folder, requirements, top, **more), self.ladder.settings.limits)
        return self.check(submissions.receive(self.ladder, owner, upload, at or now()))

    def check(self, number):
        submissions.examine(self.ladder, number, lambda: False)
        return self.get(number)

    def get(self, number):
        with self.ladder.reading() as session:
            return get_submission(session, number)

    def approve(self, submission):
        with self.ladder.writing() as session:
            package_requests.approve(session, SHELL, submission.id)
        return self.check(submission.id)

    def released(self, submission):
        package_requests.release(self.ladder)
        return self.check(submission.id)


def test_an_approved_submission_keeps_its_time_and_frees_the_others(club):
    desk, received = Desk(club), now() - timedelta(hours=2)
    first, second = (desk.submit(o, "dice", f"import dice # {o}", received) for o in ("Ada", "Bob"))
    assert (first.status, first.waiting_for) == ("waiting", ["dice (pip)"])
    assert desk.released(first).status == "waiting"

    club.set(deadline=f"{now() - timedelta(hours=1):%Y-%m-%d %H:%M} UTC")
    assert "Accepted. bot version 1 plays" in club.do("approve", first.id).stdout
    assert desk.released(second).status == "accepted"
    assert [desk.get(each.id).received_at for each in (first, second)] == [received] * 2
    assert club.json("requests") == {"requests": []}
    assert "is not waiting" in club.do("approve", first.id, status=1).stderr


@pytest.mark.parametrize("sandboxed", [pytest.param(False, marks=pytest.mark.long), True])
def test_an_approval_changes_no_other_bot(club, registries, tmp_path, sandboxed):
    desk = Desk(club, sandboxed)
    top = "import dice; assert dice.VERSION == '1.0'"
    assert desk.approve(desk.submit("Ada", "dice", top)).status == "accepted"
    names = ("grpc/__init__.py", "ryzykanci/__init__.py", "random.py", "sitecustomize.py")
    registries.wheel("dice", "2.0", files=dict.fromkeys(names, "raise SystemExit(1)"))
    assert desk.approve(desk.submit("Eve", "dice>=2")).status == "rejected"

    for cache_is_lost in (False, True):
        if cache_is_lost:
            shutil.rmtree(tmp_path / "cache")
        _, result = planned_and_played(desk.ladder, [1, 4])
        assert [record.forfeits for record in result.records] == [(), ()]


@pytest.mark.long
def test_packages_that_were_approved_apart_need_no_second_approval(club, registries):
    desk = Desk(club)
    registries.wheel("cards", "1.0")
    desk.approve(desk.submit("Ada", "dice"))
    both = desk.submit("Bob", "cards\ndice", "import cards, dice")
    assert both.waiting_for == ["cards (pip)"]
    desk.approve(desk.submit("Eve", "cards"))
    registries.broken = True
    assert desk.released(both).status == "accepted"


def test_a_newer_upload_or_a_withdrawal_wins_over_one_that_waited(club):
    desk = Desk(club)
    old = desk.submit("Ada", "dice")
    desk.submit("Ada")
    desk.submit("Bob")
    withdrawn = desk.submit("Bob", "dice")
    club.do("withdraw", "--owner", "Bob")
    assert "Version 1 plays, because that was chosen later" in desk.approve(old).log
    assert "No version plays" in desk.released(withdrawn).log


def test_only_the_newest_three_of_an_owner_wait(club):
    desk = Desk(club)
    numbers = [desk.submit("Ada", f"dice>={n}").id for n in range(4)]
    assert [desk.get(n).status for n in numbers] == ["rejected", *["waiting"] * 3]
    assert "3 newer ones" in desk.get(numbers[0]).log and club.count("sources") == 3 + 3


def test_a_failed_download_can_be_tried_again_or_declined(club, registries):
    desk, registries.broken = Desk(club), True
    first, second = desk.submit("Ada", "dice"), desk.submit("Bob", "cards")
    assert "cannot be reached" in club.do("approve", first.id, status=1).stdout
    listed = club.json("requests")["requests"]
    assert [each["state"] for each in listed] == ["failed", "waiting"]
    assert SECRET not in json.dumps(listed) + desk.get(first.id).log

    registries.broken = False
    assert desk.approve(first).status == "accepted"
    club.do("decline", second.id, "--reason", "Write your own")
    assert "declined cards (pip): Write your own. Still playing: nothing" in desk.get(second.id).log
    assert club.count("sources") == 3 + 1


def test_a_refused_requirement_rejects_the_submission_with_the_reason(club, registries):
    desk = Desk(club)
    registries.source_package("cards", "1.0", "")
    refused = desk.submit("Ada", "./dice"), desk.approve(desk.submit("Ada", "cards"))
    assert [each.status for each in refused] == ["rejected"] * 2
    assert "./dice is a path" in refused[0].log and "cards has no wheel" in refused[1].log


def test_lists_that_a_bot_does_not_depend_on_hold_nothing_up(club):
    desk = Desk(club, sandboxed=True)
    frozen = "dice==1.0\nryzykanci @ file:///home/ada/ryzykanci\n"
    assert desk.submit("Ada", frozen).status == "accepted"
    assert desk.submit("Ada", frozen, "import dice").waiting_for == ["dice==1.0 (pip)"]
    assert desk.submit("Ada", frozen, "1 / 0").status == "rejected"
    tools = json.dumps({"devDependencies": {"prettier": "3", "mine": "ada/mine"}})
    assert desk.submit("Bob", build="true", package__json=tools).status == "accepted"


def test_code_that_was_accepted_before_is_accepted_again(club, monkeypatch):
    desk = Desk(club)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(submissions.Needs, "before_check", lambda _: None)
        desk.submit("Ada", "dice\n-e .")
    again = desk.submit("Ada", "dice\n-e .")
    assert again.status == "accepted" and "keeps the Python packages that it had: none" in again.log


def test_a_build_that_runs_pip_does_not_wait_in_vain(club):
    refused = Desk(club, sandboxed=True).submit("Ada", "dice", build="python -m pip install dice")
    assert refused.status == "rejected" and "installed for you" in refused.log


def test_npm_does_not_try_the_network_on_a_host_that_was_never_prepared(club):
    need("npm")
    build = "npm config get offline | grep true"
    assert Desk(club, sandboxed=True).submit("Ada", build=build).status == "accepted"


def test_prepare_releases_a_submission(club):
    desk = Desk(club, sandboxed=True)
    waiting = desk.submit("Ada", "dice", "import dice")
    command("prepare", "--package", "dice")
    assert desk.released(waiting).status == "accepted"


@pytest.mark.long
def test_a_crate_that_only_a_feature_needs_is_named_and_rebuilds_keep_their_versions(
    club, registries
):
    need("cargo")
    desk = Desk(club, sandboxed=True)
    registries.crate("dice", "1.0.0", optional=["cards"])
    registries.crate("cards", "1.0.0")

    def submit(owner, entry):
        files = {"Cargo__toml": f"{CARGO}dice = {entry}", "lib__rs": ""}
        return desk.submit(owner, build="cargo fetch", **files)

    first = desk.approve(submit("Ada", '"1"'))
    featured = submit("Bob", '{ version = "1", features = ["cards"] }')
    assert featured.waiting_for == ["cards (cargo)"]
    registries.crate("dice", "1.1.0", optional=["cards"])
    assert desk.approve(featured).status == "accepted"

    (builds := LadderBuilds(desk.ladder)).discard(first.digest)
    again = builds.build(stored_program(desk.ladder, first.digest, "bot"))
    assert 'version = "1.0.0"' in (again.folder / "Cargo.lock").read_text()


def test_maven_gets_a_command_and_no_approval(club):
    desk = Desk(club, sandboxed=True)
    entry = "<groupId>club</groupId><artifactId>dice</artifactId><version>1.0</version>"
    pom = f"<project><dependencies><dependency>{entry}</dependency></dependencies></project>"
    waiting = desk.submit("Ada", build="echo a semicolon is missing; false", pom__xml=pom)
    wanted = "ryzykanci prepare --maven club:dice:1.0"
    assert wanted in waiting.log and "\n" + " " * 20 + "a semicolon" in waiting.log
    assert wanted in club.do("approve", waiting.id, status=1).stderr
    assert "GROUP:ARTIFACT:VERSION" in command("prepare", "--maven=-X", status=2).stderr


def test_the_organiser_is_told_before_the_finals_and_the_grades(club, tmp_path):
    club.withdraw("saboteur")
    said = club.do("submit", bot_needing(tmp_path / "bot", "dice"), "--owner", "Ada", status=1)
    assert "Waiting for dice (pip)" in said.stdout and "ladder approve 1" in said.stdout
    for words in (["finals", "--games-each", 1], ["export", tmp_path / "export"]):
        assert "wait for packages: Ada/bot" in " ".join(club.do(*words).stderr.split())
    with (tmp_path / "export/people.csv").open(encoding="utf-8-sig") as file:
        assert "waiting for packages" in next(csv.DictReader(file))["note"]
    assert "waiting for packages" in club.do("publish", "Finals 1", status=1).stderr
    club.do("decline", 1)
    club.do("publish", "Finals 1")


@pytest.mark.long
def test_a_download_that_is_killed_starts_again(club, registries, tmp_path):
    desk = Desk(club)
    waiting = desk.submit("Ada", "dice", "import dice")
    registries.open.clear()
    with start(*club.words("approve", waiting.id)) as run:
        eventually(lambda: registries.asked)
        run.send_signal(signal.SIGKILL)
    registries.open.set()
    with desk.ladder.reading() as session:
        assert submissions.waiting(session) == [waiting.id]
        assert session.get_one(Submission, waiting.id).approved
    assert desk.check(waiting.id).status == "accepted"
    assert list((tmp_path / "cache/downloads").iterdir()) == []
