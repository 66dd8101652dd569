import os
import sys
from collections import Counter, defaultdict

import pytest

from ryzykanci_referee.host import collect_rarely

# Or else NumPy's idle threads spin, and take the core of the other test worker.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# PettingZoo cannot be installed there.
collect_ignore = (
    ["sdk/test_learning.py", "sdk/simulator/test_vector_env.py"]
    if sys.version_info >= (3, 15)
    else []
)

# Each worker takes a whole file at a time. With the slow files first, both finish together.
SLOW_FIRST = "kits contest docs executors install ladder web bots runs match".split()


def pytest_collection_modifyitems(items):
    def position(item):
        folder = item.nodeid.removeprefix("tests/").partition("/")[0]
        return SLOW_FIRST.index(folder) if folder in SLOW_FIRST else len(SLOW_FIRST)

    items.sort(key=position)
    collect_rarely()  # As the command does. Each collection would scan every test's imports.


def pytest_terminal_summary(terminalreporter):
    """One line for each reason to skip, with the folders that it affects."""
    folders = defaultdict(Counter)
    for report in terminalreporter.stats.get("skipped", []):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        folders[reason][report.nodeid.removeprefix("tests/").partition("/")[0]] += 1
    if folders:
        terminalreporter.section("skipped tests", yellow=True)
    for reason, counts in sorted(folders.items(), key=lambda pair: -pair[1].total()):
        terminalreporter.line(f"{counts.total():4}  {reason} ({', '.join(sorted(counts))})")


@pytest.fixture
def club(tmp_path):
    from ladders import Club

    return Club(tmp_path)


@pytest.fixture(scope="session")
def postgres():
    from servers import Postgres

    with Postgres() as server:
        yield server


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def new_database(request):
    """A function that gives an empty database's URL, or None for SQLite."""
    if request.param == "sqlite":
        return lambda: None
    return request.getfixturevalue("postgres").new_database


@pytest.fixture
def registries(tmp_path, monkeypatch):
    """Every package manager uses them, and the cache folder is empty."""
    from registries import Registries

    with Registries(tmp_path) as registries:
        for name, value in (registries.env | {"RYZYKANCI_CACHE": str(tmp_path / "cache")}).items():
            monkeypatch.setenv(name, value)
        yield registries
