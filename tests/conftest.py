import sys

import pytest

# PettingZoo cannot be installed there.
collect_ignore = (
    ["sdk/test_learning.py", "sdk/simulator/test_vector_env.py"]
    if sys.version_info >= (3, 15)
    else []
)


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
