"""Play in a real browser, against a real `ryzykanci serve`."""

import itertools

import pytest
from playwright.sync_api import expect

from tables import deal, own_moves, play_a_card, settle, sight


@pytest.mark.long
def test_a_visitor_finishes_a_game_by_clicking_and_steps_through_it(page, server):
    page.set_viewport_size({"width": 390, "height": 740})
    deal(page, server, "greedy", "random")
    for click in itertools.count():
        if settle(page) != "choosing":
            break
        targets = page.locator(".rz-open")
        targets.nth(click % targets.count()).click()
    ending = sight(page)["ending"]
    [own] = [finisher for finisher in ending["finishers"] if finisher["seat"] == 0]
    expect(page.locator(".rz-ending h2")).to_have_text(ending["verdict"])
    expect(page.locator(".rz-ask")).to_contain_text(own["why"])
    again = page.get_by_role("link", name="Play again").get_attribute("href")

    page.get_by_role("link", name="Step through the replay").click()
    expect(page.locator(".rz-hand .rz-card")).to_have_count(18)
    assert page.locator(".rz-back, .rz-note").count() == 0
    page.keyboard.press("End")
    expect(page.locator(".rz-ending h2")).to_have_text(ending["verdict"])
    page.goto(server.url + again)
    chosen = [select.input_value() for select in page.locator("select").all()]
    assert chosen == ["greedy", "random", "", ""]


def test_a_reload_resumes_the_game(page, server):
    deal(page, server, "random")
    play_a_card(page)
    parts = [page.locator(part) for part in (".rz-stage", ".rz-ask", ".rz-journal")]
    shown = [part.aria_snapshot() for part in parts]
    page.reload()
    settle(page)
    assert [part.aria_snapshot() for part in parts] == shown
    assert own_moves(page) == 1


def test_a_card_explains_itself_and_is_played_by_keyboard_alone(page, server):
    deal(page, server, "random")
    card = page.locator(".rz-hand .rz-open").first
    name = card.locator("svg").get_attribute("aria-label")
    card.focus()
    expect(page.locator(".rz-tip")).to_contain_text(f"{name}: ")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    expect(page.locator(".rz-picked")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="The right end")).to_be_focused()
    page.keyboard.press("Space")
    expect(page.get_by_role("log")).to_contain_text(f"You play {name}.")
    settle(page)
    expect(page.locator(".rz-open:focus")).to_have_count(1)


def test_neither_a_double_click_nor_a_stale_tab_makes_a_second_move(page, server):
    deal(page, server, "random")
    stale = page.context.new_page()
    stale.goto(page.url)
    settle(stale)
    stale.locator(".rz-hand .rz-open").last.click()
    page.locator(".rz-hand .rz-open").first.dblclick()
    page.get_by_role("button", name="The right end").dblclick()
    settle(page)
    stale.get_by_role("button", name="The right end").dispatch_event("click")
    settle(stale)
    assert stale.get_by_role("log").inner_text() == page.get_by_role("log").inner_text()
    assert own_moves(page) == 1


def test_a_lost_connection_is_told_and_the_game_goes_on(page, server):
    deal(page, server, "random")
    page.context.set_offline(True)
    page.locator(".rz-hand .rz-open").first.click()
    page.get_by_role("button", name="The right end").click()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    page.context.set_offline(False)
    assert settle(page) == "choosing"
    expect(page.locator(".rz-alerts")).to_be_empty()
    assert own_moves(page) == 1
    page.errors[:] = [error for error in page.errors if "ERR_INTERNET_DISCONNECTED" not in error]


def test_a_table_that_is_gone_says_so(page, server):
    deal(page, server, "random")
    for _ in range(3):
        opened = page.request.post(f"{server.url}/api/v1/tables", data={"opponents": ["random"]})
        assert opened.ok
    page.locator(".rz-hand .rz-open").first.click()
    page.get_by_role("button", name="The right end").click()
    expect(page.locator(".rz-ask")).to_contain_text("You have no such table")
    expect(page.get_by_role("link", name="Start a new game")).to_be_visible()
    assert "404" in page.errors.pop()
