"""Playing at a table of the site, in a browser."""

# Skips the pauses between steps, and gives the status once there is something to do.
SETTLED = """() => {
    const buttons = [...document.querySelectorAll(".rz-choices button")];
    buttons.find((b) => b.textContent === "Skip ahead")?.click();
    const status = document.querySelector("[data-play]")?.dataset.status;
    return status !== "waiting" && status;
}"""


def settle(page):
    return page.wait_for_function(SETTLED).json_value()


def deal(page, server, *opponents):
    page.goto(f"{server.url}/play")
    for number, name in enumerate(opponents, 1):
        page.get_by_label(f"Opponent {number}").select_option(name)
    page.get_by_role("button", name="Deal the cards").click()
    assert settle(page) == "choosing"


def sight(page):
    return page.request.get(page.url.replace("/play/", "/api/v1/tables/")).json()


def own_moves(page):
    return sum(step["told"]["actor"] == 0 for step in sight(page)["steps"])


def play_a_card(page):
    page.locator(".rz-hand .rz-open").first.click()
    page.get_by_role("button", name="The right end").click()
    assert settle(page) == "choosing"
