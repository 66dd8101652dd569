"""The page that `replay --html` writes, in a real browser."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from games import random_game, steps_of
from helpers import PATIENT, ryzykanci
from ryzykanci import Character, Symbol, Threat
from ryzykanci_referee import web
from ryzykanci_referee.replays.viewer.story import story
from ryzykanci_referee.web.standalone_viewer import standalone_viewer

GAME = random_game(3, 7)
STEPS = steps_of(story(GAME))
LAST = len(STEPS)
DEALS = [at for at, (told, _, _) in enumerate(STEPS) if told["actor"] is None]


@pytest.fixture
def show(page, tmp_path):
    def show(replay=GAME, link=""):
        (tmp_path / "game.html").write_text(standalone_viewer(replay), "utf-8")
        page.goto((tmp_path / "game.html").as_uri() + link)

    return show


def cards(page, seat, where):
    drawn = page.locator(f'[data-seat="{seat}"] .rz-{where} .rz-card')
    return drawn.evaluate_all("cards => cards.map((card) => card.ariaLabel)")


def assert_at(page, step):
    expect(page.locator(".rz-counter")).to_have_text(f"{step} / {LAST}")


def test_the_discards_look_empty_only_while_they_are(page, show):
    show()
    pile = page.get_by_role("button", name="Discards").locator(".rz-card")
    expect(pile).to_have_count(0)
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("ArrowLeft")
    expect(pile).to_have_count(1)


def test_every_step_is_drawn_as_it_is_told(page, show):
    show()
    drawn = page.evaluate(
        """(count) => Array.from({ length: count }, () => {
            const labels = (root, selector) =>
                [...root.querySelectorAll(selector)].map((e) => e.ariaLabel);
            const step = [
                document.querySelector(".rz-caption b").textContent,
                labels(document, ".rz-threat svg"),
                [...document.querySelectorAll(".rz-place")].map((place) => [
                    labels(place, ".rz-row svg"),
                    labels(place, ".rz-hand .rz-card"),
                    parseInt(place.querySelector(".rz-score").textContent),
                ]),
            ];
            document.querySelector('[aria-label="Next step"]').click();
            return step;
        })""",
        LAST,
    )
    assert drawn == [
        [
            told["lines"][0],
            list(map(str, middle["threats"])),
            [
                [[*map(str, p["row"])], [*map(str, p["hand"] + p["stuck"])], p["score"]]
                for p in places
            ],
        ]
        for told, middle, places in STEPS
    ]
    scores = page.locator(".rz-finisher .rz-score").all_text_contents()
    by_place = sorted(GAME.result.seats, key=lambda seat: seat.place)
    assert scores == [f"{seat.score} points" for seat in by_place]


def test_the_art_names_everything_as_the_rules_do():
    art = (Path(web.__file__).parent / "static/viewer/art.js").read_text("utf-8")
    named = re.findall(r'(\d+): \{\s+name: "(.*?)"', art)
    assert named == [(str(x.value), str(x)) for kind in (Character, Symbol, Threat) for x in kind]


def test_buttons_keys_scrubber_and_journal_move_through_the_game(page, show):
    show()
    assert_at(page, 0)
    for key, step in [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("Shift+ArrowRight", DEALS[1]),
        ("ArrowLeft", DEALS[1] - 1),
        ("End", LAST),
        ("ArrowRight", LAST),
        ("Shift+ArrowLeft", DEALS[2]),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        assert_at(page, step)
    for name, step in [
        ("Next round", DEALS[1]),
        ("Previous step", DEALS[1] - 1),
        ("Previous round", 0),
    ]:
        page.get_by_role("button", name=name).click()
        assert_at(page, step)
    page.get_by_role("slider", name="Step").fill("30")
    assert_at(page, 30)
    page.keyboard.press("ArrowRight")
    assert_at(page, 31)
    page.locator(".rz-journal li a").nth(28).click()
    assert_at(page, 28)


def test_it_plays_by_itself_until_paused_or_over(page, show):
    page.clock.install(time=0)
    page.clock.pause_at(1)
    show()
    page.keyboard.press("Space")
    page.clock.run_for(3000)
    assert_at(page, 3)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(3000)
    assert_at(page, 3)
    page.get_by_role("slider").fill(str(LAST - 3))
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(9000)
    assert_at(page, LAST)
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_link_keeps_the_step_and_the_seat(page, show):
    show(link="#step=5&seat=1")
    assert_at(page, 5)
    places = STEPS[5][2]
    assert cards(page, 1, "hand") == [str(card) for card in places[1]["hand"]]
    assert cards(page, 0, "hand") == ["A hidden card"] * len(places[0]["hand"])
    assert set(page.locator(".rz-journal q").all_text_contents()) == {"note of seat 1"}
    page.keyboard.press("v")
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**#step=6&seat=2")
    page.reload()
    assert_at(page, 6)
    expect(page.get_by_label("View")).to_have_value("As żubr (bartek)")
    for link, step in (("#step=99999&seat=9", LAST), ("#step=what", 0)):
        show(link=link)
        assert_at(page, step)


def test_a_pile_opens_by_keyboard_and_focus_outlasts_a_step(page, show):
    show(link=f"#step={DEALS[2]}")
    page.locator(".rz-treasure").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    pile = page.get_by_role("dialog", name=f"Treasure of {GAME.players[0]}")
    expect(pile.get_by_role("img")).to_have_count(len(STEPS[DEALS[2] + 1][2][0]["treasure"]))
    page.keyboard.press("Escape")
    expect(pile).to_have_count(0)


def test_names_notes_and_fault_details_stay_text(page, show):
    markup = '</script></title><img src=x onerror="document.title=1"><!--{{7*7}}'
    show(
        random_game(2, 1, [markup, "<b>bold</b>"], note=markup, forfeit=f"detail {markup}"),
        "#step=1",
    )
    expect(page.locator(".rz-name").first).to_have_text(markup)
    expect(page.locator(".rz-caption q")).to_have_text(markup)
    expect(page.locator(".rz-journal")).to_contain_text(f"detail {markup}")
    page.keyboard.press("End")
    expect(page.locator(".rz-finisher").last).to_contain_text("<b>bold</b>")
    assert markup in page.title()
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(("seats", "width"), [(2, 340), (5, 340), (5, 800)])
def test_nothing_spills_sideways(page, show, seats, width):
    page.set_viewport_size({"width": width, "height": 800})
    show(random_game(seats, 3, [letter * 80 for letter in "WMABC"], note="W" * 1000))
    spills = page.evaluate(
        """() => [...document.querySelectorAll(".rz-journal li")].flatMap((_, step) => {
            const right = document.querySelector(".rz-board").getBoundingClientRect().right;
            const cards = [...document.querySelectorAll(".rz-card")];
            const spilt = document.documentElement.scrollWidth > innerWidth ||
                cards.some((card) => card.getBoundingClientRect().right > right);
            document.querySelector('[aria-label="Next step"]').click();
            return spilt ? [step] : [];
        })"""
    )
    assert spills == []


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    ryzykanci("play", "greedy", "random", "--seed", 1, "--replays", folder, *PATIENT)
    return folder / "game-000001.json"


def test_the_command_writes_a_page_that_asks_for_nothing_else(page, recorded, tmp_path):
    out = tmp_path / "nowy folder" / "gra ż.html"
    assert str(out) in ryzykanci("replay", recorded, "--html", out).stdout.replace("\n", "")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(out.as_uri())
    assert len(cards(page, 1, "hand")) == 9
    page.keyboard.press("End")
    expect(page.locator(".rz-ending h2")).to_contain_text("wins with")
    assert requests == [out.as_uri()]


def test_with_a_seat_the_file_holds_no_other_hand(page, recorded, tmp_path):
    ryzykanci("replay", recorded, "--html", tmp_path / "game.html", "--seat", "random")
    page.goto((tmp_path / "game.html").as_uri())
    assert cards(page, 0, "hand") == ["A hidden card"] * 9
    held = json.loads(page.locator("#story").text_content())
    assert [view["seat"] for view in held["views"]] == [1]
    used = {index for step in held["views"][0]["steps"] for index in step}
    assert used == set(range(len(held["pieces"])))
    assert not any(any(places[0]["hand"]) for _, _, places in steps_of(held, 1))


def test_a_page_that_cannot_be_written_is_refused_and_nothing_is_lost(recorded, tmp_path):
    before = recorded.read_bytes()
    for out in (recorded, tmp_path, recorded / "game.html"):
        assert "game.html" in ryzykanci("replay", recorded, "--html", out, status=2).stderr
    assert recorded.read_bytes() == before


@pytest.mark.parametrize("width", [360, 1280])
def test_seats_with_long_names_differ_in_what_is_shown_of_them(page, show, width):
    owner = "Katarzyna Wiśniewska-Kowalczyk i Łucja Ż"
    bots = ["hoarder", "gambler", "W" * 57 + "-v1", "W" * 57 + "-v2", "hoarder#2"]
    page.set_viewport_size({"width": width, "height": 1200})
    show(random_game(5, 3, [f"{owner}/{bot}" for bot in bots]))
    shown = page.locator(".rz-name").evaluate_all(
        """(names) => names.map((name) => {
            const texts = document.createTreeWalker(name, NodeFilter.SHOW_TEXT);
            const range = document.createRange();
            let letters = "";
            while (texts.nextNode()) {
                const text = texts.currentNode;
                const box = text.parentElement.getBoundingClientRect();
                for (let at = 0; at < text.length; at++) {
                    range.setStart(text, at);
                    range.setEnd(text, at + 1);
                    const { right, bottom } = range.getBoundingClientRect();
                    if (right < box.right + 1 && bottom < box.bottom + 3) letters += text.data[at];
                }
            }
            return letters;
        })"""
    )
    ends = ["hoarder", "gambler", "W-v1", "W-v2", "hoarder#2"]
    assert [name[-len(end) :] for name, end in zip(shown, ends, strict=True)] == ends
    assert all(name.startswith("Katarzyna") for name in shown)
    views = page.get_by_label("View").locator("option").all_text_contents()
    assert views[1:] == [f"As {bot} ({owner})" for bot in bots]


@pytest.mark.parametrize(("name", "value"), [("View", "As greedy"), ("Speed", "2")])
def test_the_keys_still_step_after_a_choice_in_a_list(page, show, name, value):
    show(link="#step=5")
    (choice := page.get_by_label(name)).focus()
    choice.select_option(value)
    for key, step in ("ArrowRight", 6), ("ArrowLeft", 5), ("End", LAST), ("Home", 0):
        page.keyboard.press(key)
        assert choice.input_value() == value
        assert_at(page, step)
    page.keyboard.press("ArrowDown")
    assert choice.input_value() != value


def test_the_journal_adds_nothing_to_the_history(page, show):
    show()
    before = page.evaluate("history.length")
    for step in (3, 9, 4):
        page.locator(".rz-journal li a").nth(step).click()
        page.wait_for_url(f"**#step={step}")
        assert_at(page, step)
    assert page.evaluate("history.length") == before


def test_on_a_phone_the_threats_and_then_the_verdict_are_in_view(page, show):
    page.set_viewport_size({"width": 360, "height": 640})
    show(random_game(5, 3), "#step=20")
    page.locator(".rz-main").evaluate("(table) => table.scrollIntoView(false)")
    assert page.locator(".rz-round").bounding_box()["y"] < 0
    assert page.locator(".rz-threats").bounding_box()["y"] >= 0
    page.keyboard.press("End")
    assert 0 <= page.locator(".rz-ending h2").bounding_box()["y"] < 320
