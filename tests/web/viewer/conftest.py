import pytest
from playwright.sync_api import expect

from helpers import processes_in
from ladders import Club
from sites import Server, chromium, watched_page


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=120_000)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("play"))
    with Server(club) as server:
        yield server
    assert processes_in(club.folder) == []


@pytest.fixture
def page(browser):
    """A test that expects an error in the console takes it out of `page.errors`."""
    page = watched_page(browser, reduced_motion="reduce")
    yield page
    page.context.close()
    assert page.errors == []
