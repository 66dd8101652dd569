"""A newcomer's first hour and an organiser's chores, in Chromium."""

import re
import zipfile
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from sites import PASSWORD, Server, chromium, ok, page_of, watched_page

MARKUP = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=300_000)


def sign_up(page, nickname):
    page.get_by_label("Nickname").fill(nickname)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    expect(page.locator(".nickname")).to_have_text(nickname)


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)
    page.get_by_role("button", name="Upload").click()


@contextmanager
def while_loading(page, address):
    """Opens a page whose modules arrive only when the block ends, as on a slow connection."""
    page.wait_for_load_state()
    waiting = []
    page.route("**/forms.js", lambda route: waiting.append(route), times=1)
    with page.expect_request("**/forms.js"):
        page.goto(address, wait_until="commit")
    yield
    waiting[0].continue_()


def test_what_is_done_before_a_page_has_loaded_is_not_lost(club, tmp_path):
    (people := tmp_path / "class.csv").write_text("Name\nAnna Nowak\n")
    with Server(club) as server, chromium() as browser:
        page = watched_page(browser)
        page.goto(re.search(r"http\S+invitation=\w+", server.log)[0])
        sign_up(page, "Organiser")

        with while_loading(page, f"{server.url}/account"):
            page.get_by_role("button", name="Make a token").dblclick()
        expect(page.locator("[data-shows=token]")).to_contain_text("ryz_")
        assert len(page.request.get(f"{server.url}/api/v1/tokens").json()["items"]) == 1

        with while_loading(page, f"{server.url}/admin/import"):
            page.locator("input[type=file]").set_input_files(people)
        expect(page.locator("#preview")).to_contain_text("Anna Nowak")
        assert page.errors == []

        page.route("**/forms.js", lambda route: route.abort())
        page.goto(f"{server.url}/account")
        page.evaluate("addEventListener('submit', (event) => (stopped = event.defaultPrevented))")
        page.get_by_role("button", name="Make a token").click()
        assert page.evaluate("window.stopped")


def test_a_page_says_so_when_one_of_its_scripts_does_not_load(club):
    with Server(club) as server, chromium() as browser:
        admin = server.admin()
        table = ok(admin.post("/api/v1/tables", json={"opponents": ["random"]}))
        page = page_of(admin, browser, viewport={"width": 360, "height": 500})
        notice = page.get_by_role("alert").filter(has_text="did not load")
        for path, script in [
            ("/account", "forms.js"),
            ("/admin/import", "class_list.js"),
            ("/admin/import", "dom.js"),  # Both of the page's modules need it.
            (f"/play/{table['id']}", "play.js"),
        ]:
            assert page.goto(path).ok and notice.count() == 0
            page.route(f"**/{script}", lambda route: route.abort())
            page.reload()
            page.unroute_all()
            assert notice.count() == 1, script
            page.evaluate("scrollTo(0, document.body.scrollHeight)")
            expect(notice).to_be_in_viewport(ratio=0.9, timeout=10_000)


def test_without_javascript_a_form_changes_nothing_and_says_why(club):
    with Server(club) as server, chromium() as browser:
        admin, ada = server.admin(), server.user("Ada")
        page = page_of(admin, browser, java_script_enabled=False)
        before, sent = ok(admin.get("/api/v1/admin/actions")), []
        page.on("request", lambda request: sent.append(request.url))
        for path in (f"/admin/accounts/{ada.me['id']}", "/account"):
            page.goto(path)
            buttons = page.locator("form[data-method]:valid button:visible")
            assert buttons.count()
            for button in buttons.all():
                page.goto(path)
                with page.expect_navigation():
                    button.click()
                assert ada.get("/api/v1/me").is_success, "Her session was revoked."
                assert "takes no form without JavaScript" in page.content()
        assert not [url for url in sent if "/api/" in url]
        assert ok(admin.get("/api/v1/admin/actions")) == before


def test_from_signing_up_to_watching_ones_own_game(club, tmp_path):
    with zipfile.ZipFile(broken := tmp_path / "hoarder.zip", "w") as files:
        files.writestr(
            "bot.toml", f"""build = "echo '{MARKUP}' | tr i I; false"\nrun = "./bot"\n"""
        )
    with Server(club, settled=False) as server, chromium() as browser:
        page, board = watched_page(browser), watched_page(browser)
        board.goto(server.url)
        page.goto(server.url)
        page.get_by_role("link", name="Sign up").click()
        sign_up(page, MARKUP)

        page.get_by_role("link", name="Upload a bot").click()
        upload(page, broken)
        expect(page.get_by_role("status")).to_contain_text("Still playing: nothing")
        expect(page.locator("pre")).to_contain_text(MARKUP.replace("i", "I"))

        page.get_by_role("link", name="Upload again").click()
        upload(page, club.bot("hoarder"))
        expect(page.get_by_role("status")).to_contain_text("hoarder version 1 plays from now on")

        row = board.get_by_role("row").filter(has_text="hoarder")  # It was never reloaded.
        expect(row).to_contain_text(MARKUP)
        expect(row).to_contain_text(re.compile(r"· [1-9]\d* games"))
        club.set(settled_games=0)

        page.get_by_role("link", name="Go to the bot’s page").click()
        expect(page.get_by_role("heading", name="What the threats cost it")).to_be_visible()
        page.locator(".games a").first.click()
        expect(page.locator(".rz-board")).to_contain_text("hoarder")
        step = page.get_by_role("slider")
        for number in "123":
            page.keyboard.press("ArrowRight")
            expect(step).to_have_value(number)
        journal = page.get_by_role("list", name="Steps")
        expect(journal).not_to_contain_text("is dealt 6 cards")
        page.keyboard.press("v")
        expect(page).to_have_url(re.compile("#step=3&seat=0$"))
        page.reload()
        expect(journal).to_contain_text("is dealt 6 cards")
        expect(step).to_have_value("3")
        assert page.errors == board.errors == []


@pytest.mark.long
def test_an_organisers_forms(club, tmp_path):
    (people := tmp_path / "class.csv").write_bytes("Name;Team\nŁucja Żak;Żubry\n".encode("cp1250"))
    with Server(club) as server, chromium() as browser:
        page, student = watched_page(browser), watched_page(browser)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(re.search(r"http\S+invitation=\w+", server.log)[0])
        sign_up(page, "Organiser")

        page.goto(f"{server.url}/admin/import")
        page.locator("input[type=file]").set_input_files(people)
        page.get_by_role("button", name="Confirm the import").click()
        expect(page.get_by_role("link", name="Łucja Żak")).to_be_visible()
        page.reload()
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save the sign-in links").click()
        links = saved.value.path().read_text("utf-8")
        assert links.startswith("\ufeff") and "Łucja Żak" in links
        student.goto(re.search(r'http[^"]+', links)[0])
        student.get_by_label("Nickname").fill("organiser")
        student.get_by_label("Password").fill(PASSWORD)
        student.get_by_role("button", name="Save and sign in").click()
        expect(student.get_by_role("alert")).to_contain_text("is taken")
        student.get_by_label("Nickname").fill("Lu")
        student.get_by_role("button", name="Save and sign in").click()
        student.get_by_role("link", name="Lu", exact=True).click()
        student.get_by_role("button", name="Make a token").click()
        expect(student.locator("[data-shows=token]")).to_contain_text("ryz_")

        page.goto(f"{server.url}/admin/finals")
        page.get_by_role("button", name="Estimate").click()
        expect(page.get_by_text("3 bots,")).to_be_visible()
        page.goto(f"{server.url}/admin")
        page.get_by_role("button", name="Freeze submissions").click()
        expect(page.get_by_role("button", name="Unfreeze")).to_be_visible()
        page.get_by_role("link", name="People").click()
        page.get_by_role("link", name="Łucja Żak").click()
        page.get_by_role("button", name="Block").click()
        expect(page.get_by_role("button", name="Unblock")).to_be_visible()
        student.reload()
        expect(student.get_by_role("heading", name="Sign in")).to_be_visible()

        page.goto(f"{server.url}/bots/1")
        page.get_by_text("Bench it").click()
        page.get_by_role("button", name="Bench").click()
        expect(page.get_by_text("The organiser benched it.")).to_be_visible()
        page.goto(f"{server.url}/account")
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("link", name="Sign up")).to_be_visible()
        assert page.errors == []
