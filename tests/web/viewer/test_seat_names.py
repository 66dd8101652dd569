"""Which part of a seat's name the viewer takes for an owner."""

from playwright.sync_api import expect

from games import random_game
from ryzykanci_referee.web.standalone_viewer import standalone_viewer

SHOWN = {
    "bot@origin/main": "bot@origin/main",
    "bot:MODEL=nets/a": "bot:MODEL=nets/a",
    "Ada/bot@origin/main": "bot@origin/main (Ada)",
    "Team: A/mine": "mine (Team: A)",
}


def test_a_slash_in_a_revision_or_a_value_names_no_owner(page, tmp_path):
    file = tmp_path / "game.html"
    file.write_text(standalone_viewer(random_game(4, 3, list(SHOWN))), "utf-8")
    page.goto(file.as_uri())
    expect(page.locator(".rz-name").first).to_be_visible()
    options = page.get_by_role("option").all_inner_texts()
    assert options[-4:] == [f"As {name}" for name in SHOWN.values()]
