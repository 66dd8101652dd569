"""Play on a phone and by keyboard, and over a connection that hangs."""

import itertools

import pytest
from playwright.sync_api import expect

from helpers import eventually
from sites import watched_page
from tables import deal, own_moves, settle, sight

# The elements whose upper or lower edge is outside the window, or under something else.
COVERED = """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
    const { left, width, top, bottom } = element.getBoundingClientRect();
    const on = (y) => element.contains(document.elementFromPoint(left + width / 2, y));
    return !on(top + 3) || !on(bottom - 3);
}).map((element) => element.closest("[data-target]")?.dataset.target ?? element.textContent)"""


@pytest.fixture
def phone(browser):
    screen = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    page = watched_page(browser, reduced_motion="reduce", **screen)
    yield page
    page.context.close()
    assert page.errors == []


def reach(page, server, title):
    """Plays through the API until the prompt has this title, and opens that table."""
    while True:
        opened = page.request.post(f"{server.url}/api/v1/tables", data={"opponents": ["random"]})
        table = f"{server.url}/api/v1/tables/{opened.json()['id']}"

        def settled(table=table):
            return (now := page.request.get(table).json())["status"] != "waiting" and now

        while prompt := (now := eventually(settled, 300))["prompt"]:
            if prompt["title"] == title:
                page.goto(table.replace("/api/v1/tables/", "/play/"))
                settle(page)
                return prompt
            character, tips = title.removeprefix("Your "), prompt["tips"]
            option = max(
                prompt["options"], key=lambda o: tips.get(o["clicks"][0], "").startswith(character)
            )
            page.request.post(f"{table}/moves", data={"turn": now["turn"], "move": option["move"]})


@pytest.mark.parametrize(
    ("title", "button"),
    [
        ("Your Professor", "Put it under the deck"),
        ("The Collector of random", "Give it in return"),
        ("Your Guide", "Take it back"),
    ],
)
def test_the_first_tap_selects_and_explains_a_card(phone, server, title, button):
    prompt, card = reach(phone, server, title), phone.locator(".rz-stage .rz-open").first
    before = own_moves(phone)
    for then in ("Back", button):
        card.tap()
        expect(card).to_have_attribute("aria-pressed", "true")
        tip = prompt["tips"][card.get_attribute("data-target")]
        expect(phone.get_by_text(tip, exact=True)).to_be_in_viewport(ratio=1)
        assert own_moves(phone) == before
        phone.get_by_role("button", name=then, exact=True).tap()
        expect(phone.locator(".rz-picked")).to_have_count(0)
    settle(phone)
    assert own_moves(phone) == before + 1


def test_a_card_to_give_away_is_explained_beside_those_who_may_get_it(phone, server):
    prompt, card = reach(phone, server, "Your Collector"), phone.locator(".rz-open").first
    tip = prompt["tips"][card.get_attribute("data-target")]
    card.tap()
    expect(phone.locator(".rz-choice")).to_contain_text("random")
    assert phone.get_by_text(tip, exact=True).is_visible()


def test_a_second_tap_on_a_threat_faces_it(phone, server):
    # The Rope bridge asks a second question.
    threat = phone.locator(".rz-threat.rz-open").filter(has_not_text="Rope bridge").first
    while not threat.count():
        reach(phone, server, "Your expedition ends")
    before = own_moves(phone)
    threat.tap()
    expect(phone.locator(".rz-tip")).to_contain_text("What if you faced")
    assert own_moves(phone) == before
    phone.wait_for_timeout(600)  # Two quick taps are a double click, which makes no move.
    threat.tap()
    settle(phone)
    assert own_moves(phone) == before + 1


def test_a_tap_on_a_threat_that_cannot_be_faced_yet_explains_it(phone, server):
    deal(phone, server, "random")
    phone.locator(".rz-threat").first.tap()
    expect(phone.locator(".rz-tip")).to_contain_text("What if you faced")


@pytest.mark.parametrize("rounds", [1, pytest.param(3, marks=pytest.mark.long)])
def test_five_players_on_a_phone_always_have_the_threats_and_their_cards_in_view(
    phone, server, rounds
):
    deal(phone, server, "greedy", "random", "saboteur", "random")
    for tap in itertools.count():
        if settle(phone) != "choosing" or phone.get_by_text(f"Round {rounds + 1}:").count():
            break
        assert phone.locator(".rz-threat").count() == 5
        assert phone.evaluate(COVERED, ".rz-threat, .rz-roomy .rz-card, .rz-choice") == []
        assert phone.evaluate("document.documentElement.scrollWidth") == 360
        confirm = phone.locator(".rz-choices .rz-primary")
        targets = confirm if confirm.count() else phone.locator(".rz-open")
        targets.nth(tap % targets.count()).tap()


@pytest.mark.parametrize("opponents", [1, pytest.param(4, marks=pytest.mark.long)])
def test_a_whole_game_by_keyboard_alone_ends_with_the_verdict_in_view(page, server, opponents):
    def tab_to(element):
        for _ in range(30):
            if element.evaluate("(element) => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {element}")

    page.set_viewport_size({"width": 360, "height": 480})
    page.goto(f"{server.url}/play")
    for number in range(2, opponents + 1):
        tab_to(page.get_by_label(f"Opponent {number}"))
        page.keyboard.press("ArrowDown")
    tab_to(page.get_by_role("button", name="Deal the cards"))
    page.keyboard.press("Enter")
    tab_to(page.locator(".rz-threat").first)
    expect(page.locator(".rz-tip")).to_contain_text("What if you faced")
    tab_to(page.locator(".rz-open").first)
    page.keyboard.press("Enter")
    ready = page.locator(".rz-open:focus, .rz-choices button:focus, [data-status=over]")
    while not page.locator("[data-status=over]").count():
        page.keyboard.press("Enter")
        ready.first.wait_for()
    assert len(sight(page)["names"]) == opponents + 1
    assert page.evaluate(COVERED, ".rz-ending h2, .rz-ask") == []
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Play again")).to_be_focused()


def test_skip_ahead_keeps_the_focus_and_a_late_press_makes_no_move(page, server):
    page.clock.install(time=0)
    deal(page, server, "random", "random")
    page.clock.pause_at(3600)
    page.locator(".rz-open").first.focus()
    skip, table = page.get_by_role("button", name="Skip ahead"), page.locator("[data-play]")
    while not skip.count():
        page.keyboard.press("Enter")
        page.locator(".rz-open:focus").or_(skip).first.wait_for()
    # The page's clock stands still, so it must be moved for the page to hear of the bots' moves.
    eventually(lambda: sight(page)["status"] == "choosing", 300)
    with page.expect_response("**/api/v1/tables/*"):
        page.clock.run_for(300)
    entries = page.locator(".rz-journal li")
    shown, moves = entries.count(), own_moves(page)
    while skip.count():
        expect(skip).to_be_focused()
        page.clock.run_for(250)
    assert entries.count() >= shown + 2
    page.keyboard.press("Enter")
    page.clock.resume()
    expect(table).to_have_attribute("data-status", "choosing")
    expect(page.locator(".rz-open:focus")).to_have_count(1)
    assert (page.locator(".rz-picked").count(), own_moves(page)) == (0, moves)


@pytest.mark.parametrize("arrives", ["at once", "late"])
def test_a_move_that_gets_no_answer_is_sent_again_and_made_once(page, server, arrives):
    page.clock.install()
    deal(page, server, "random")
    held = []
    page.route("**/moves?*", lambda route: held.append(route), times=1)
    page.locator(".rz-hand .rz-open").first.click()
    page.get_by_role("button", name="The right end").click()
    eventually(lambda: page.evaluate("1") and held)  # Playwright hears of a route only in a call.
    request = held[0].request

    def deliver():
        return page.request.post(request.url, data=request.post_data_json).status

    if arrives == "at once":
        assert deliver() == 200
    page.clock.fast_forward(10_000)
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.clock.fast_forward(3000)
    assert settle(page) == "choosing"
    assert deliver() == 409
    assert own_moves(page) == 1
    assert page.locator(".rz-journal li").count() == sight(page)["turn"]
    expect(page.locator(".rz-alerts")).to_be_empty()
    page.errors[:] = [error for error in page.errors if "409" not in error]
