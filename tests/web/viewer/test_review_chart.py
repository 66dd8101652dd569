"""The viewer with a review, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from games import random_game, steps_of
from helpers import PATIENT, command
from ryzykanci_referee.replays.viewer.story import story
from ryzykanci_referee.review.game import review_game
from ryzykanci_referee.review.wording import worded
from ryzykanci_referee.web.standalone_viewer import standalone_viewer

MARKUP = '</script><img src=x onerror="document.title=1">{{7*7}}'
GAME = random_game(3, 7, [MARKUP, "W" * 80, "greedy#2"])


@pytest.fixture(scope="module")
def review():
    return review_game(GAME, [0, 1], playouts=24)


@pytest.fixture
def show(page, tmp_path, review):
    def show(link="", seat=None):
        (tmp_path / "game.html").write_text(standalone_viewer(GAME, seat, review), "utf-8")
        page.goto((tmp_path / "game.html").as_uri() + link)
        expect(page.locator(".rz-chart .rz-line")).to_have_count(3)

    return show


def assert_at(page, step):
    expect(page.locator(".rz-counter")).to_have_text(re.compile(f"^{step} / "))


def test_a_mark_an_entry_and_a_key_each_lead_to_a_mistake(page, show, review):
    show()
    first, second, third, *_ = mistakes = worded(review, GAME)
    page.get_by_role("button", name="Mistake 1,").click()
    assert_at(page, first.step)
    verb, rest = first.played.split(" ", 1)
    expect(page.locator(".rz-caption")).to_contain_text(f"{first.bot} {verb}s {rest}.")
    expect(page.locator(".rz-caption")).to_contain_text(f"Better: {first.better}.")
    page.get_by_role("button", name="Mistake 2,").press("Enter")
    assert_at(page, second.step)
    page.locator(".rz-mistakes button").nth(2).press("Space")
    assert_at(page, third.step)
    steps = sorted(mistake.step for mistake in mistakes)
    for key, step in ("Home", 0), ("m", steps[0]), ("m", steps[1]), ("Shift+M", steps[0]):
        page.keyboard.press(key)
        assert_at(page, step)
    page.locator(".rz-chart > svg").click(position={"x": 1, "y": 1})
    assert_at(page, 0)


def test_the_numbers_follow_the_step_and_the_lines_differ_without_colour(page, show):
    show()
    expect(page.locator(".rz-lines b")).to_have_text(["33%"] * 3)
    page.keyboard.press("End")
    ends = ["100%" if seat == GAME.result.winner else "0%" for seat in range(3)]
    expect(page.locator(".rz-lines b")).to_have_text(ends)
    lines = page.locator(".rz-chart .rz-line")
    dashes = lines.evaluate_all("all => all.map((e) => getComputedStyle(e).strokeDasharray)")
    assert len(set(dashes)) == 3


def test_a_seat_sees_only_its_own_chart_and_mistakes(page, show, review):
    own = [words for words in worded(review, GAME) if words.mistake.seat == 1]
    show(f"#step={own[0].step}&seat=1")
    expect(page.locator(".rz-mistakes li")).to_have_count(len(own))
    [wins] = [c.wins for c in review.charts[1].chances if c.event == own[0].mistake.event]
    shown = [int(text[:-1]) / 100 for text in page.locator(".rz-lines b").all_text_contents()]
    assert shown == pytest.approx(wins, abs=0.0051)
    page.keyboard.press("v")
    expect(page.locator(".rz-review")).to_contain_text("The moves of greedy#2 were not judged")
    page.goto("about:blank")
    show(seat=1)
    held = json.loads(page.locator("#story").text_content())["review"]
    assert {part["seat"] for part in held["charts"] + held["mistakes"]} == {1}


def test_names_stay_text_and_nothing_spills_on_a_phone(page, show):
    page.set_viewport_size({"width": 340, "height": 700})
    show()
    expect(page.locator(".rz-lines")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.locator(".rz-mistakes button").last.click()
    expect(page.locator(".rz-round")).to_be_in_viewport()


def test_a_mistake_is_at_the_step_of_its_move_after_a_forfeit_too():
    replay = random_game(3, 2, forfeit="too slow")
    steps = steps_of(story(replay))
    mistakes = worded(review_game(replay, [0], playouts=24), replay)
    assert mistakes
    for words in mistakes:
        assert steps[words.step][0]["lines"][0].endswith(f"{words.played.split(' ', 1)[1]}.")


def test_a_folders_page_links_to_each_mistake_and_asks_for_nothing_else(page, tmp_path):
    folder, out = tmp_path / "<b>games", tmp_path / "review.html"
    command("play", "random", "greedy", "--games", 2, "--seed", 1, "--replays", folder, *PATIENT)
    for file in folder.iterdir():
        file.write_text(file.read_text().replace('"random"', json.dumps(MARKUP)))
    quick = "--playouts", 24, "--jobs", 1, "--bot", MARKUP
    mistakes = json.loads(command("review", folder, *quick, "--html", out, "--json").stdout)
    mistakes = mistakes["mistakes"]
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition("?")[0]))
    page.goto(out.as_uri())
    expect(page.locator("nav a")).to_have_count(10)
    other = next(at for at, m in enumerate(mistakes) if m["file"] != mistakes[0]["file"])
    for at in (other, 0):
        page.locator("nav a").nth(at).click()
        expect(page.locator("body > h2")).to_have_text(mistakes[at]["file"])
        expect(page.locator(".rz-caption")).to_contain_text(f"Better: {mistakes[at]['better']}.")
        assert_at(page, mistakes[at]["step"])
        page.locator("nav summary").click()
    assert set(requests) == {out.as_uri()} and page.locator("img").count() == 0
