"""Signing in with a school's account, against a real OpenID provider."""

import asyncio
import html
import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from sqlalchemy import update

from helpers import ROOT
from ladders import Club
from ryzykanci_referee.ladder.db.models import Account
from ryzykanci_referee.web import school as flow
from ryzykanci_referee.web.site import COOKIE
from schools import CLIENT_SECRET, Provider
from sites import PASSWORD, Server, chromium, ok, watched_page

API, START, DONE = "/api/v1", "/sign-in/school", "/sign-in/school/done"
DISCOVERY = "/.well-known/openid-configuration"
BUTTON = "Sign in with your school account"
STALE, UNTRUSTED, DOWN = "did not start in this browser", "security checks", "is not answering"
RUBBISH, REFUSED, UNCONFIRMED = "cannot read", "refused this site's request", "has not confirmed"
_numbers = itertools.count()


class School:
    """A site and its provider."""

    def __init__(self, server, provider):
        self.server, self.provider, self.admin = server, provider, server.admin()
        self._settings = {
            "oidc_issuer": provider.issuer,
            "oidc_client_id": "contest",
            "oidc_client_secret": CLIENT_SECRET,
            "private": False,
            "url": "",
        }
        server.club.set(**self._settings)

    @contextmanager
    def set(self, **settings):
        self.server.club.set(**settings)
        try:
            yield
        finally:
            self.server.club.set(**self._settings)

    def enrol(self, email=None):
        """Put someone on the class list. They are the next to sign in at the provider."""
        email = email or f"student{next(_numbers)}@example.edu"
        ok(self.admin.post(f"{API}/admin/class-list", content=f"email\n{email}"))
        self.behave(email)
        [account] = [account for account in self.accounts() if account["email"] == email]
        return account

    def accounts(self):
        return ok(self.admin.get(f"{API}/admin/accounts?limit=200"))["items"]

    def link(self, account):
        link = ok(self.admin.post(f"{API}/admin/accounts/{account['id']}/link"))["link"]
        return link.partition("link=")[2]

    def behave(self, email, **how):
        self.provider.behave(**{"person": {"email": email, "email_verified": True}} | how)

    def visit(self, client=None, answer="yes", **query):
        """Go as far as the provider's redirect. Returns the client, and where it is sent."""
        client = client or self.server.stranger()
        started = client.get(START, params=query)
        assert started.status_code == 303, started.text
        with httpx.Client(base_url=self.provider.issuer, trust_env=False) as there:
            assert there.get(started.headers["location"]).headers["location"] == "/login"
            resume = there.get(f"/login/{answer}").headers["location"]
            return client, httpx.URL(there.get(resume).headers["location"])

    def sign_in(self, **query):
        client, back = self.visit(**query)
        done = client.get(back)
        assert done.status_code == 303, done.text + self.server.log
        client.sent_to, client.me = done.headers["location"], ok(client.get(f"{API}/me"))
        return client

    def refuses(self, client, url, status, shown, logged=""):
        before = len(self.server.log)
        answer = client.get(url)
        log = self.server.log[before:]
        assert COOKIE not in answer.cookies and client.get(f"{API}/me").status_code == 401
        assert answer.status_code == status and shown in html.unescape(answer.text), log
        assert 'type="password"' in answer.text
        assert logged in log and "Traceback" not in log
        for secret in filter(None, (CLIENT_SECRET, httpx.URL(url).params.get("code"))):
            assert secret not in log + answer.text


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("school"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        with Server(club) as server:
            redirects = [url + DONE for url in (server.url, by_name(server.url))]
            with Provider(club.parent / "provider", redirects) as provider:
                yield School(server, provider)


def by_name(url):
    """To a browser, this is another site than the provider's 127.0.0.1."""
    return url.replace("127.0.0.1", "localhost")


def test_a_student_joins_makes_a_token_and_leaves_in_a_browser(school):
    account, url = school.enrol(), by_name(school.server.url)
    with school.set(private=True), chromium() as browser:
        page = watched_page(browser)
        page.goto(f"{url}/account#step=40&seat=1")
        page.get_by_role("link", name=BUTTON).click()
        page.get_by_role("link", name="Continue").click()
        assert page.get_by_label("Nickname").input_value() == account["nickname"]
        page.get_by_label("Nickname").fill("Żubr")
        page.get_by_role("button", name="Save and continue").click()
        page.wait_for_url(f"{url}/account#step=40&seat=1")
        assert page.locator("h1").inner_text() == "Żubr"
        assert f"ryzykanci login --with-token {url}" in page.inner_text("main")
        assert not page.locator("[type=password]").count()
        page.get_by_role("button", name="Make a token").click()
        assert page.wait_for_selector(".secret code").inner_text().startswith("ryz_")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Delete it").click()
        page.wait_for_url("**/sign-in?*")
        assert not page.errors
    assert account["id"] not in [other["id"] for other in school.accounts()]


def test_the_first_sign_in_ends_the_links_and_offers_a_nickname(school):
    account = school.enrol()
    link = school.link(account)
    first = school.sign_in(next="/games")
    assert (first.me["id"], first.sent_to) == (account["id"], "/welcome/nickname?next=%2Fgames")
    used = first.post(f"{API}/session/link", json={"link": link, "password": PASSWORD})
    assert used.status_code == 409
    assert school.sign_in(next="/games").sent_to == "/games"


def test_a_password_and_the_school_both_work_for_one_account(school):
    account, client = school.enrol(), school.server.stranger()
    asked = {"link": school.link(account), "password": PASSWORD}
    ok(client.post(f"{API}/session/link", json=asked))
    by_school = school.sign_in()
    assert (by_school.me["id"], by_school.sent_to) == (account["id"], "/my")
    ok(client.post(f"{API}/session", json={"nickname": account["nickname"], "password": PASSWORD}))
    assert "Change your password" in by_school.get("/account").text
    assert by_school.post(f"{API}/me/deletion", json={"password": ""}).status_code == 403


def test_a_token_cannot_delete_an_account_that_has_no_password(school):
    school.enrol()
    client, script = school.sign_in(), school.server.stranger()
    script.headers["Authorization"] = f"Bearer {ok(client.post(f'{API}/tokens', json={}))['token']}"
    assert script.post(f"{API}/me/deletion", json={"password": ""}).status_code == 403
    changed = client.put(f"{API}/me/password", json={"password": "", "new_password": PASSWORD})
    assert changed.status_code == 403 and "has no password" in changed.text
    ok(script.get(f"{API}/me"))


def test_a_nickname_must_be_free_and_valid(school):
    school.enrol()
    client = school.sign_in()
    for nickname, status in (("ORGANISER", 409), ("a/b", 422), (" ", 422), (" Ada  L ", 200)):
        assert client.put(f"{API}/me/nickname", json={"nickname": nickname}).status_code == status
    assert ok(client.get(f"{API}/me"))["nickname"] == "Ada L"


def test_the_button_is_shown_only_while_the_school_is_set_up(school):
    client, link = school.server.stranger(), school.link(school.enrol())
    pages = ("/sign-in", "/sign-up", f"/welcome?link={link}")
    assert all(BUTTON in client.get(path).text for path in pages)
    _, back = school.visit(client)
    with school.set(oidc_issuer=""):
        assert not any(BUTTON in client.get(path).text for path in pages)
        assert client.get(START).status_code == client.get(back).status_code == 404


def test_behind_a_tls_proxy_it_uses_the_public_address(school):
    school.enrol()
    with school.set(url="https://bots.example.org"):
        started = school.server.stranger().get(START)
    asked = httpx.URL(started.headers["location"]).params
    assert asked["redirect_uri"] == f"https://bots.example.org{DONE}"
    assert {"Secure", "HttpOnly"} <= set(started.headers["set-cookie"].split("; "))


@pytest.mark.parametrize(
    "next", ["//example.org", "https://example.org", "/\\example.org", "/\t/example.org"]
)
def test_next_never_leads_to_another_site(school, next):
    school.enrol()
    assert school.sign_in(next=next).sent_to == "/welcome/nickname?next=%2Fmy"
    client = school.sign_in(next=next)
    assert client.sent_to == "/my"
    assert 'data-then="/my"' in client.get("/welcome/nickname", params={"next": next}).text


@pytest.mark.parametrize("how", [{"newKey": True}, {"postOnly": True}, {"idToken": {"x": 1}}])
def test_it_follows_a_provider_that_changes(school, how):
    account = school.enrol()
    school.sign_in()
    school.behave(account["email"], **how)
    assert school.sign_in().me["id"] == account["id"]


@pytest.mark.parametrize("verified", [True, "true"])
def test_an_email_in_the_id_token_needs_no_userinfo(school, verified):
    account = school.enrol()
    school.behave(None, idToken={"email": account["email"], "email_verified": verified})
    assert school.sign_in().me["id"] == account["id"]


def test_only_the_case_of_ascii_letters_is_ignored(school):
    account = school.enrol("Kasia.Strauss@example.edu")
    school.behave("kasia.STRAUSS@Example.EDU")
    assert school.sign_in().me["id"] == account["id"]
    for alike in ("\u212aasia.strauss", "kasia.strauß", "ka\u017fia.strauss", "kas\u0131a.strauss"):
        school.behave(f"{alike}@example.edu")
        school.refuses(*school.visit(), 403, "is not on the class list")


def test_two_tabs_can_both_sign_in(school):
    school.enrol()
    client, first = school.visit()
    _, second = school.visit(client)
    assert client.get(first).status_code == client.get(second).status_code == 303


def test_a_wrong_state_is_refused(school):
    school.enrol()
    client, back = school.visit()
    school.refuses(client, back.copy_set_param("state", "wrong"), 400, STALE)
    school.refuses(client, back.copy_remove_param("state"), 400, STALE)


def test_another_browser_cannot_end_a_sign_in(school):
    school.enrol()
    (client, back), (other, _) = school.visit(), school.visit()
    school.refuses(other, back, 400, STALE)
    school.refuses(school.server.stranger(), back, 400, STALE)
    assert client.get(back).status_code == 303


def test_a_callback_works_once(school):
    school.enrol()
    client, back = school.visit()
    assert client.get(back).status_code == 303
    ok(client.delete(f"{API}/session"))
    school.refuses(client, back, 400, STALE)


def test_the_code_of_another_sign_in_is_refused(school):
    school.enrol()
    (_, theirs), (client, back) = school.visit(), school.visit()
    swapped = back.copy_set_param("code", theirs.params["code"])
    school.refuses(client, swapped, 502, "Start again", "invalid_grant")


def test_an_old_attempt_is_refused(school, monkeypatch):
    school.enrol()
    attempts, settings = flow.School(), school.server.club.open().settings
    url = asyncio.run(attempts.start(settings, "browser", school.server.url + DONE, "/"))
    monkeypatch.setattr(flow, "ATTEMPT_SECONDS", -1)
    with pytest.raises(flow.NoSignIn, match="expired"):
        attempts.take_attempt(settings, "browser", httpx.URL(url).params["state"])


def test_a_code_is_not_sent_to_a_provider_that_was_set_later(school):
    school.enrol()
    client, back = school.visit()
    with school.set(oidc_issuer=f"{school.provider.issuer}/other"):
        school.refuses(client, back.copy_remove_param("iss"), 400, STALE)


@pytest.mark.parametrize(
    ("how", "logged"),
    [
        ({"idToken": {"nonce": "wrong"}}, "'nonce'"),
        ({"idToken": {"nonce": None}}, "'nonce'"),
        ({"idToken": {"nonce": "wrong", "nonce_supported": False}}, "'nonce'"),
        ({"idToken": {"iss": "https://other.example"}}, "'iss'"),
        ({"idToken": {"aud": "other"}}, "'aud'"),
        ({"idToken": {"aud": "other", "azp": "contest"}}, "'aud'"),
        ({"idToken": {"exp": int(time.time()) - 600}}, "expired_token"),
        ({"signature": "forged"}, "bad_signature"),
        (
            {
                "signature": "none",
                "merge": {DISCOVERY: {"id_token_signing_alg_values_supported": ["none", "RS256"]}},
            },
            "algorithm",
        ),
        ({"merge": {"/me": {"sub": "someone else"}}}, "sub does not match"),
    ],
)
def test_a_wrong_token_is_refused(school, how, logged):
    school.behave(school.enrol()["email"], **how)
    school.refuses(*school.visit(), 502, UNTRUSTED, logged)


def test_a_wrong_issuer_in_the_discovery_or_the_redirect_is_refused(school):
    email = school.enrol()["email"]
    client, back = school.visit()
    wrong = back.copy_set_param("iss", "https://other.example")
    school.refuses(client, wrong, 502, UNTRUSTED, "another issuer")
    school.behave(email, merge={DISCOVERY: {"issuer": f"{school.provider.issuer}/"}})
    school.refuses(client, START, 502, UNTRUSTED, "mismatching_issuer")


@pytest.mark.parametrize("verified", [False, "false", None])
def test_an_unverified_email_is_refused(school, verified):
    email = school.enrol()["email"]
    school.behave(email, merge={"/me": {"email_verified": verified}})
    school.refuses(*school.visit(), 403, UNCONFIRMED, "email_verified is")
    school.behave(
        None, person={"email": email}, idToken={"email": email, "email_verified": verified}
    )
    school.refuses(*school.visit(), 403, UNCONFIRMED, "email_verified is")


def test_one_verified_address_does_not_vouch_for_another(school):
    school.behave("other@example.edu", idToken={"email": school.enrol()["email"]})
    school.refuses(*school.visit(), 403, "other@example.edu is not on the class list")


@pytest.mark.parametrize("email", [None, "", ["a@example.edu"]])
def test_no_email_matches_no_account(school, email):
    school.behave(email)
    school.refuses(*school.visit(), 403, "did not give this site your email", "no email claim")


def test_an_unknown_email_gets_no_account(school):
    before = school.accounts()
    school.behave("<b>nobody@example.edu")
    school.refuses(*school.visit(), 403, "<b>nobody@example.edu is not on the class", "class list")
    assert school.accounts() == before


def test_an_email_of_two_accounts_opens_neither(school):
    other, account = school.enrol(), school.enrol()
    with school.server.club.open().writing() as session:
        email = account["email"].upper()
        session.execute(update(Account).filter_by(id=other["id"]).values(email=email))
    school.refuses(*school.visit(), 403, "Several accounts", "Several accounts")


def test_a_blocked_account_is_refused(school):
    account = school.enrol()
    ok(school.admin.patch(f"{API}/admin/accounts/{account['id']}", json={"blocked": True}))
    school.refuses(*school.visit(), 403, "is blocked", "is blocked")


def test_a_refusal_at_the_provider_is_explained(school):
    school.enrol()
    school.refuses(*school.visit(answer="no"), 403, "was cancelled", "access_denied")
    with school.set(oidc_client_secret="mistyped"):
        school.refuses(*school.visit(), 502, REFUSED, "invalid_client")


def test_the_log_hides_secrets_that_the_provider_quotes(school):
    email = school.enrol()["email"]
    client, back = school.visit()
    quoted = {"error": "invalid_request", "error_description": f"{CLIENT_SECRET}\n{back}"}
    school.behave(email, replace={"/token": [400, quoted]})
    school.refuses(client, back, 502, REFUSED, "invalid_request: *** http")


@pytest.mark.parametrize("path", [DISCOVERY, "/token", "/jwks", "/me"])
def test_rubbish_from_the_provider_is_explained(school, path):
    email = school.enrol()["email"]
    for status, body, shown in ((200, "<html>", RUBBISH), (200, [1], RUBBISH), (503, "", DOWN)):
        school.behave(email)
        client, back = school.visit()
        school.behave(email, replace={path: [status, body]})
        school.refuses(client, back, 502, shown, "A school sign-in failed")


def test_an_answer_without_its_main_part_is_refused(school):
    email = school.enrol()["email"]
    client, back = school.visit()
    school.refuses(client, back.copy_remove_param("code"), 502, RUBBISH, "no code")
    school.behave(email, merge={"/token": {"id_token": None}})
    school.refuses(*school.visit(), 502, RUBBISH, "no ID token")
    school.behave(email, merge={DISCOVERY: {"authorization_endpoint": "/auth"}})
    school.refuses(client, START, 502, RUBBISH, "authorization_endpoint")


def test_passwords_work_while_the_provider_is_down(school):
    email = school.enrol()["email"]
    client, back = school.visit()
    school.behave(email, down=True)
    school.refuses(client, back, 502, DOWN, "ConnectError")
    school.refuses(client, START, 502, DOWN, "ConnectError")
    ok(client.post(f"{API}/session", json={"nickname": "Organiser", "password": PASSWORD}))
    school.behave(email)
    school.sign_in()


def test_a_provider_that_hangs_does_not_stall_the_site(school):
    """More visitors wait than the site has threads."""
    client, count = school.server.stranger(), 45
    school.behave(None, hang=DISCOVERY)
    with ThreadPoolExecutor(count) as pool:
        waiting = [pool.submit(client.get, START) for _ in range(count)]
        assert all(school.provider.said() == "hanging" for _ in waiting)
        asked = {"nickname": "Organiser", "password": PASSWORD}
        ok(school.server.stranger().post(f"{API}/session", json=asked))
        assert not any(answer.done() for answer in waiting)
    assert all(DOWN in answer.result().text for answer in waiting)
    assert "No full answer in 10 seconds" in school.server.log


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (ROOT / "tests/support/school/package-lock.json").read_text()
