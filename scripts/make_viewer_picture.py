"""Take docs/viewer.png: a game of bundled bots in the replay viewer. Needs Chromium on PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from ryzykanci.rules.replay import Replay
from ryzykanci_referee.replays.files import read_replay
from ryzykanci_referee.replays.viewer.steps import Chronicle, Step

PICTURE = Path(__file__).resolve().parent.parent / "docs/viewer.png"
BOTS, SEED = ("greedy", "saboteur", "greedy", "random"), 3
# The cloth's weave and shading would make the file several times as large.
PLAIN_CLOTH = (
    ".rz-board { background: var(--rz-felt); box-shadow: inset 0 0 0 1px var(--rz-brass) }"
)


def ryzykanci(*words: object) -> None:
    command = [sys.executable, "-m", "ryzykanci_referee", *map(str, words)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def fullest_step(replay: Replay) -> int:
    """Of those after round 1 in which a threat takes something."""
    chronicle = Chronicle(replay.opening(), replay.players, [None])
    chronicle.catch_up(replay.events)

    def appeal(step: Step) -> tuple[bool, int]:
        struck = step.told.actor is not None and bool(step.places[step.told.actor].lost)
        return struck and step.middle.round > 1, sum(len(p.row + p.hand) for p in step.places)

    steps = chronicle.steps[None]
    return steps.index(max(steps, key=appeal))


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        ryzykanci("play", *BOTS, "--seed", SEED, "--replays", folder)
        [game] = folder.glob("*.json")
        ryzykanci("replay", game, "--html", folder / "game.html")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-component-update"],
        )
        page = browser.new_page(
            viewport={"width": 1280, "height": 760}, reduced_motion="reduce", bypass_csp=True
        )
        page.goto(f"{(folder / 'game.html').as_uri()}#step={fullest_step(read_replay(game))}")
        page.add_style_tag(content=PLAIN_CLOTH)
        page.screenshot(path=PICTURE)
    print(f"{PICTURE}: {PICTURE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
