"""The lobby, and signing in on the way to a step or in the middle of a game."""

import re

import pytest
from playwright.sync_api import expect

from helpers import ROOT
from ladders import Club
from sites import PASSWORD, Server
from tables import deal, own_moves, play_a_card, settle

OWNER = "Katarzyna Wiśniewska-Kowalczyk + Łucja"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A private site, where `saboteur` is benched."""
    club = Club.restored(tmp_path_factory.mktemp("lobby"), ROOT / "tests/release/0.1.0/ladder.zip")
    club.set(private=True, move_ms=1000, reserve_ms=20_000)
    club.sql("UPDATE versions SET benched = 'private cause' WHERE id = 3")
    club.sql("UPDATE owners SET name = :name", name=OWNER)
    with Server(club) as server:
        server.user("Ada")
        yield server


def sign_in(page):
    page.wait_for_url("**/sign-in?*")
    page.get_by_label("Nickname").fill("Ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(".nickname")).to_have_text("Ada")
    page.wait_for_load_state()


def enter(page, server, path):
    page.goto(server.url + path)
    sign_in(page)


def assert_as_seat_1_at_step_40(page):
    expect(page.get_by_role("slider")).to_be_visible()
    assert page.url.endswith("/games/5#step=40&seat=1")
    expect(page.get_by_role("slider")).to_have_value("40")
    assert page.get_by_label("View").evaluate("(list) => list.selectedIndex") == 2


def test_a_link_to_a_step_outlasts_signing_in(page, server):
    enter(page, server, "/games/5#step=40&seat=1")
    assert_as_seat_1_at_step_40(page)


def test_a_view_that_is_picked_after_the_session_ended_leads_to_signing_in(page, server):
    enter(page, server, "/games/5#step=40")
    expect(page.get_by_role("slider")).to_have_value("40")
    page.context.clear_cookies()
    page.get_by_label("View").select_option(index=2)
    expect(page.get_by_role("alert")).to_contain_text("you are signed out")
    page.get_by_role("alert").get_by_role("link", name="Sign in").click()
    sign_in(page)
    assert_as_seat_1_at_step_40(page)
    assert page.errors.pop() == "you are signed out"


def test_a_move_after_the_session_ended_leads_to_signing_in_and_back(page, server):
    enter(page, server, "/play")
    deal(page, server, "random")
    table = page.url
    page.context.clear_cookies(name="ryzykanci_session")
    page.locator(".rz-hand .rz-open").first.click()
    page.get_by_role("button", name="The right end").click()
    settle(page)
    assert "You are signed out" in page.locator(".rz-ask").inner_text()
    page.locator(".rz-choices").get_by_role("link", name="Sign in").click()
    sign_in(page)
    assert (page.url, settle(page), own_moves(page)) == (table, "choosing", 0)
    play_a_card(page)
    assert own_moves(page) == 1
    assert "401" in page.errors.pop()


def test_a_link_chooses_its_opponents_or_says_why_not(page, server):
    def chosen():
        return [select.input_value() for select in page.get_by_label("Opponent").all()]

    enter(page, server, "/play?against=Katarzyna+Wi%C5%9Bniewska-Kowalczyk+%2B+%C5%81ucja%2Fnoisy")
    assert chosen() == [f"{OWNER}/noisy", "", "", ""]
    expect(page.locator("option:checked").first).to_contain_text(f"noisy ({OWNER}, ")
    for names, cause, left in [
        (["saboteur"], "saboteur is benched.", ""),
        (["<b>gredy"], "No bot called <b>gredy", ""),
        (["saboteur", "Greedy"], "saboteur is benched.", "greedy"),
    ]:
        page.goto(f"{server.url}/play?against={'&against='.join(names)}")
        assert chosen() == [left, "", "", ""]
        expect(page.get_by_role("status")).to_contain_text(cause)
        assert page.locator("form:invalid").count() == (not left)
        assert "private cause" not in page.content()


def test_a_fourth_game_ends_only_the_one_that_its_player_picks(page, server):
    def kept():
        return [page.request.get(table).ok for table in tables]

    enter(page, server, "/play")
    stale, tables = page.context.new_page(), []
    stale.goto(page.url)
    for _ in range(3):
        deal(page, server, "random")
        tables.append(page.url)
    with stale.expect_response("**/api/v1/tables"):
        stale.get_by_role("button", name="Deal the cards").click()
    assert kept() == [True, True, True]
    expect(stale.get_by_role("alert")).to_contain_text("no room for another game")

    page.goto(f"{server.url}/play")
    expect(page.locator("form:invalid")).to_have_count(1)
    page.get_by_label("End this one").select_option(index=2)
    page.get_by_role("button", name="Deal the cards").click()
    assert (settle(page), kept()) == ("choosing", [True, False, True])


def test_the_rules_at_the_table_explain_ties(page, server):
    enter(page, server, "/play")
    deal(page, server, "random")
    page.get_by_role("button", name="Rules").click()
    ties = "tie goes to fewer cards.*fewer gem points.*disqualified.*lowest score wins"
    assert re.search(ties, page.get_by_role("dialog").inner_text())
