"""One error costs at most one match. The database is real, and the games were really played."""

import errno
import os
import random
import re
import sqlite3
import threading
import time
from collections import defaultdict
from concurrent.futures import Future
from functools import partial
from types import SimpleNamespace

import pytest
from sqlalchemy import event
from sqlalchemy.exc import IntegrityError, OperationalError

from ladders import Club, ask_for_practice, planned_and_played
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.errors import HostFault, Overloaded
from ryzykanci_referee.executors.executor import BuildFailed
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.maintenance.account_deletion import delete_account
from ryzykanci_referee.ladder.people.accounts import add_account
from ryzykanci_referee.ladder.play import backoff, runner
from ryzykanci_referee.ladder.play.pairing import Pairing
from ryzykanci_referee.ladder.play.planner import Planner
from ryzykanci_referee.ladder.play.site_planner import SitePlanner
from ryzykanci_referee.ladder.results import storing
from ryzykanci_referee.match.match import MatchResult

NO_SPACE = os.strerror(errno.ENOSPC)
ERRORS = [
    lambda: RuntimeError("injected"),
    lambda: OSError(errno.ENOSPC, NO_SPACE),
    lambda: BrokenPipeError(errno.EPIPE, "injected"),
    lambda: IntegrityError("injected", None, sqlite3.IntegrityError("injected")),
    lambda: OperationalError("injected", None, ConnectionResetError("injected")),
]


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(runner, "_TICK", 0.002)
    monkeypatch.setattr(backoff, "FIRST_SECONDS", 0.002)


def two_bots(parent, url=None):
    club = Club(parent, url)
    club.withdraw("saboteur")
    return club


@pytest.fixture
def club(tmp_path):
    return two_bots(tmp_path)


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    return planned_and_played(two_bots(tmp_path_factory.mktemp("real")).open(), [1, 2], 60)[
        1
    ].records


class Recorded:
    """An executor that raises `errors` first, and then gives each recorded deal once."""

    is_local, jobs = True, 1

    def __init__(self, records, *errors):
        self.records, self.errors = list(records), list(errors)

    def submit(self, match):
        if self.errors:
            raise self.errors.pop(0)
        logs = defaultdict(Log)
        logs["greedy"].write(b"Something for the table of logs.")
        games = [self.records.pop() for _ in range(match.games)]
        (future := Future()).set_result(MatchResult(games, logs, defaultdict(float)))
        return future

    def stop(self):
        pass


def run(ladder, planner, executor, until=lambda said: False, on_line=lambda line: None):
    """Returns the log, as one text."""
    said, deadline = [], time.monotonic() + 90

    def report(line):
        on_line(line)
        said.append(line)

    def should_stop():
        assert time.monotonic() < deadline, said[-5:]
        return until("\n".join(said))

    runner.Runner(ladder, planner, executor, 1, report, should_stop).run()
    return "\n".join(said)


class Injector:
    """Names each step that the runner's thread takes, and raises an error at the chosen one."""

    def __init__(self, ladder):
        self.steps, self.target, self.error = {}, None, None
        self._thread = threading.current_thread()
        event.listen(ladder.engine, "before_cursor_execute", self._before_statement)
        event.listen(ladder.engine, "commit", self._commit)
        self.wrap(ladder, "check_room", "remove_leftovers")

    def step(self, name):
        if threading.current_thread() is self._thread:
            self.steps[name] = None
            if name == self.target:
                self.target = None
                raise self.error

    def wrap(self, thing, *names):
        for name in names:
            setattr(thing, name, partial(self._call, name, getattr(thing, name)))
        return thing

    def _call(self, name, method, *words):
        self.step(f"before {name}")
        value = method(*words)
        self.step(f"after {name}")
        return value

    def _before_statement(self, connection, cursor, statement, *_):
        self.step(re.sub(r"(?s) (SET|VALUES) .*", "", statement))

    def _commit(self, connection):
        driver = connection.connection.driver_connection
        driver.rollback() if self.target == "before the commit" else driver.commit()
        self.step("before the commit")
        self.step("after the commit")


@pytest.mark.parametrize(
    ("on_postgres", "seed"),
    [
        (False, 0),
        *(pytest.param(False, seed, marks=pytest.mark.long) for seed in range(1, len(ERRORS))),
        *(pytest.param(True, seed, marks=pytest.mark.long) for seed in range(len(ERRORS))),
    ],
)
def test_an_error_at_each_step_in_turn(request, tmp_path, monkeypatch, records, on_postgres, seed):
    """Between them, the seeds raise every kind of error at every step."""
    url = request.getfixturevalue("postgres").new_database() if on_postgres else None
    club = two_bots(tmp_path, url)
    ladder, executor, reported = club.open(), Recorded(records), []
    injector, luck = Injector(ladder), random.Random(0)

    def play_one():
        planner = injector.wrap(Pairing(2), "next", "stored", "count", "is_done")
        said = run(ladder, planner, executor, on_line=lambda _: injector.step("the log"))
        reported.extend(map(int, re.findall(r"Match (\d+):", said)))

    monkeypatch.setattr(storing, "LOGS_KEPT", 1)
    for _ in range(2):  # The second match also deletes an old log.
        injector.steps.clear()
        play_one()
    assert {"INSERT INTO games", "after the commit", "the log", "after next"} < {
        step.partition(" (")[0] for step in injector.steps
    }
    for step in list(injector.steps):
        before, kind = club.count("matches"), luck.randrange(len(ERRORS)) + seed
        injector.target, injector.error = step, ERRORS[kind % len(ERRORS)]()
        play_one()
        assert injector.target is None, step
        stored = {number for (number,) in club.sql("SELECT id FROM matches")}
        assert len(stored) > before, step
        assert set(reported) <= stored and len(set(reported)) == len(reported), step
        assert 2 * len(stored) == len(records) - len(executor.records), step  # Each one, once.
    assert club.problems() == []  # Nothing is ever repaired, so this covers every step.
    assert club.count("set_aside") == 0


def test_matches_that_cannot_be_stored_stop_no_others(club, records):
    club.sql(
        "CREATE TRIGGER refuse BEFORE INSERT ON matches WHEN NEW.kind = 'practice' "
        "BEGIN SELECT RAISE(ABORT, 'not this one'); END"
    )
    club.set(settled_games=0)  # So that they fail one after another.
    ask_for_practice(ladder := club.open(), 5)
    planner = SitePlanner(ladder, 1, print)
    said = run(
        ladder, planner, Recorded(records), lambda _: not club.count("practice WHERE waiting")
    )
    assert said.count("could not be stored. The database refused it: not this one") == 5
    assert "Match 1:" in said and "Paused" not in said and club.problems() == []


def test_housekeeping_that_keeps_failing_stops_no_match(club, records):
    club.sql("CREATE TRIGGER refuse BEFORE UPDATE ON facts BEGIN SELECT RAISE(ABORT, 'no'); END")
    club.set(rating="openskill")
    assert "Housekeeping failed" in run(club.open(), Pairing(4), Recorded(records))
    assert club.count("games") == 4 and club.problems() == []


def test_failed_matches_and_failed_builds_are_counted_apart(club, records):
    errors = HostFault("It broke."), HostFault("It broke."), BuildFailed("greedy", "No compiler.")
    said = run(club.open(), Pairing(2), Recorded(records, *errors), lambda said: "Benched" in said)
    assert "No compiler" in said and "Benched" not in said
    assert club.count("versions WHERE host_faults + build_failures > 0") == 0


def test_a_new_ladder_whose_bots_are_all_flagged_has_not_settled(club, records):
    executor = Recorded(records, *[HostFault("It broke.")] * 2)
    said = run(club.open(), Pairing(), executor, lambda said: re.search("Match 2|settled", said))
    assert "several failed matches" in said and "settled" not in said


PASSING = [Overloaded("The cores are crowded."), HostFault(f"It did not start: {NO_SPACE}.")]


@pytest.mark.parametrize("error", PASSING, ids=["overload", "full disk"])
def test_a_passing_fault_pauses_and_blames_nobody(club, records, error, monkeypatch):
    monkeypatch.setattr(backoff, "FIRST_SECONDS", 0.05)
    ask_for_practice(ladder := club.open(), 1)
    planner, executor = SitePlanner(ladder, 1, print), Recorded(records, *[error] * 4)
    said = run(ladder, planner, executor, lambda said: "Match 2" in said)
    assert re.search(f"Paused. .*{error}", said) and "Playing again" in said
    assert club.count("set_aside") == club.count("practice WHERE match_id IS NULL") == 0


@pytest.mark.parametrize("error", PASSING, ids=["overload", "full disk"])
def test_a_passing_fault_keeps_a_submission_in_the_queue(club, records, error, monkeypatch):
    errors = [error]

    def check(*_):
        if errors:
            raise errors.pop()
        return True

    monkeypatch.setattr(submissions, "_check", check)
    club.queue("Ada", club.bot("bot"))
    said = run(club.open(), Planner(), Recorded([]), lambda said: "Accepted" in said)
    assert re.search(f"Paused. .*{error}", said) and "host failed" not in said


@pytest.mark.parametrize("during", ["match", "check"])
def test_a_bot_deleted_while_it_is_needed_goes_quietly(club, monkeypatch, during):
    ladder, stored_program = club.open(), submissions.stored_program
    with ladder.writing() as session:
        account = add_account(session, "Kowalska")
    club.queue("Kowalska", club.bot("bot"))
    deleted = threading.Event()

    def delete():
        if not deleted.is_set():
            delete_account(ladder, "an admin", account.id)
            deleted.set()

    def delete_and_find(*words):
        delete()
        return stored_program(*words)

    def delete_and_fail(match):
        if deleted.is_set():
            raise Overloaded("That will do.")
        delete()
        raise HostFault("The sandbox did not start: its folder is gone.")

    if during == "check":
        monkeypatch.setattr(submissions, "stored_program", delete_and_find)
    else:
        monkeypatch.setattr(submissions, "_check", lambda *_: True)
    executor = SimpleNamespace(is_local=True, submit=delete_and_fail, stop=lambda: None)
    said = run(ladder, Pairing(), executor, lambda said: "That will do" in said)
    assert deleted.is_set() and "host failed" not in said and club.count("set_aside") == 0
