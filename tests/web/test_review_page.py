"""Asking for a review in Chromium. SCREENSHOTS=folder saves a picture of each stage."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from helpers import ROOT
from ladders import Club
from sites import PASSWORD, Server, chromium, watched_page


def look(page, stage):
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"review-{stage}-{width}.png"), full_page=True)


@pytest.mark.long
def test_from_a_games_page_to_its_costliest_mistake(tmp_path):
    expect.set_options(timeout=600_000)
    club = Club.restored(tmp_path, ROOT / "tests/release/0.1.0/ladder.zip")
    with Server(club) as server, chromium() as browser:
        server.user("Ada")
        page = watched_page(browser, reduced_motion="reduce")
        page.goto(f"{server.url}/games/5#step=7")
        expect(page.get_by_role("slider")).to_have_value("7")
        page.get_by_role("link", name="Sign in to ask for a review").click()
        page.get_by_label("Nickname").fill("Ada")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator(".rz-board")).to_be_visible()
        page.keyboard.press("ArrowRight")
        expect(page).to_have_url(re.compile("/games/5#step=8$"))
        look(page, "offered")

        page.get_by_role("button", name="Review this game").click()
        expect(page.locator("#review")).to_contain_text("This page will show")
        look(page, "waiting")

        review = page.get_by_role("region", name="Review")
        expect(review).to_contain_text("Chance to win")  # Nobody reloaded the page.
        expect(page.get_by_role("slider")).to_have_value("8")
        expect(page.locator("#review")).to_be_hidden()
        review.get_by_role("button", name="Mistake 1,").click()
        expect(page.locator(".rz-verdict")).to_contain_text("Better:")
        look(page, "done")
        page.keyboard.press("v")
        expect(review).to_contain_text(re.compile(r"From what \S+ could know"))
        assert page.errors == []
