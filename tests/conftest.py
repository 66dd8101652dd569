import pytest


@pytest.fixture
def club(tmp_path):
    from ladders import Club

    return Club(tmp_path)
