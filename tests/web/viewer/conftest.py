import pytest
from playwright.sync_api import expect

from sites import chromium, watched_page


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=120_000)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A test that expects an error in the console takes it out of `page.errors`."""
    page = watched_page(browser, reduced_motion="reduce")
    yield page
    page.context.close()
    assert page.errors == []
