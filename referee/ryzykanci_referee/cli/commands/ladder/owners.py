"""Commands about one owner's bots."""

from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.ladder.playing import open_to_play
from ryzykanci_referee.cli.report import new_table, print_table
from ryzykanci_referee.cli.terminal import busy, plain, print_json, say
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import when
from ryzykanci_referee.ladder.people.actions import SHELL, record
from ryzykanci_referee.ladder.people.owners import (
    all_owners,
    choose_version,
    enrol,
    find_bot,
    find_owner,
    find_version,
)
from ryzykanci_referee.ladder.play.matches import play_planned
from ryzykanci_referee.ladder.play.matchmaking import MAX_DEALS
from ryzykanci_referee.ladder.play.practice import find_playing, plan_practice
from ryzykanci_referee.ladder.results.standings import games_stored
from ryzykanci_referee.ladder.results.storing import store_match
from ryzykanci_referee.ladder.views.bots import list_logs
from ryzykanci_referee.ladder.views.paging import Paging
from ryzykanci_referee.runs.tally import Tally
from ryzykanci_referee.text import counted

VersionNumber = Annotated[int | None, Option("--version", show_default="the active one")]


def owners(
    folder: options.LadderFolder = options.LADDER,
    add: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Add an owner, who is graded even if they never submit."),
    ] = None,
) -> None:
    """List the owners, or add some."""
    ladder = Ladder(folder)
    with ladder.writing() if add else ladder.reading() as session:
        for name in add or []:
            record(session, SHELL, "Added an owner", name, enrol(session, name))
        for owner in all_owners(session):
            line = f"{owner.name}: {', '.join(b.name for b in owner.bots if b.active) or 'no bot'}"
            if owner.extension:
                line += f" (until {when(owner.extension, ladder.settings.deadline)})"
            say(line)


def versions(
    owner: options.OwnerName,
    folder: options.LadderFolder = options.LADDER,
    as_json: options.Json = False,
) -> None:
    """List an owner's versions."""
    ladder = Ladder(folder)
    with ladder.reading() as session:
        found = [version for bot in find_owner(session, owner).bots for version in bot.versions]
        if as_json:
            keys = ("active", "benched", "digest", "games", "mu", "sigma")
            rows = [
                {"name": v.bot.name, "version": v.number, "received_at": v.received_at.isoformat()}
                | {key: getattr(v, key) for key in keys}
                for v in found
            ]
            print_json({"versions": rows})
            return
        table = new_table("Received", "Rating", "Games", "Forfeits", "", first="Version")
        for v in found:
            received = when(v.received_at, ladder.settings.deadline)
            figures = f"{v.rating.cautious:.2f}", f"{v.games:,}", f"{v.forfeits:,}"
            status = "benched" if v.benched else "playing" if v.active else ""
            status = "disqualified" if v.bot.disqualified else status
            table.add_row(str(v.number), plain(v.bot.name), received, *figures, status)
        print_table(table)
        for v in found:
            if v.active and v.benched:
                advice = "See `ladder log`, and submit a fixed version."
                say(f"{v.bot.name} is benched. {v.benched} {advice}", "red")


def log(
    owner: options.OwnerName,
    folder: options.LadderFolder = options.LADDER,
    bot: options.BotName = None,
    version: VersionNumber = None,
) -> None:
    """Show an owner's last submission, and what their bot has printed and forfeited."""
    with Ladder(folder).reading() as session:
        person = find_owner(session, owner)
        if submission := submissions.latest(session, person):
            say(f"Submission {submission.id}, {submission.name}: {submission.status}", "bold")
            say(submission.log)
        bots = [find_bot(person, bot)] if bot or version or not submission else person.bots
        for chosen in (find_version(each, version) for each in bots):
            kept = list_logs(session, chosen, Paging()).items[::-1]
            for row in [row for row in kept if row.forfeits][-2:] or kept[-1:]:
                title = f"{chosen.bot.name} version {chosen.number} in match {row.match_id}"
                say(f"{title}: {counted(row.forfeits, 'forfeit')}", "bold")
                say(row.text)


def use(
    version: Annotated[int, Argument(metavar="VERSION")],
    owner: options.OwnerName,
    folder: options.LadderFolder = options.LADDER,
    bot: options.BotName = None,
) -> None:
    """Go back to an earlier version, which keeps its rating."""
    ladder = Ladder(folder)
    with ladder.writing() as session:
        chosen = find_version(find_bot(find_owner(session, owner), bot), version)
        choose_version(session, ladder.settings, chosen.bot, chosen)
        detail = f"{chosen.bot.label} version {version}"
        record(session, SHELL, "Chose a bot's version", detail, chosen.bot)
        benched = f" It is benched. {chosen.benched}" if chosen.benched else ""
        out = f" It is disqualified. {chosen.bot.disqualified}" if chosen.bot.disqualified else ""
        say(f"{chosen.bot.label} is now version {version}.{out or benched}")


def withdraw(
    owner: options.OwnerName,
    folder: options.LadderFolder = options.LADDER,
    bot: options.BotName = None,
) -> None:
    """Take a bot off the ladder. Its versions and games are kept."""
    ladder = Ladder(folder)
    with ladder.writing() as session:
        chosen = find_bot(find_owner(session, owner), bot)
        choose_version(session, ladder.settings, chosen, None)
        record(session, SHELL, "Withdrew a bot", chosen.label, chosen)
        say(f"{chosen.label} is withdrawn. `ladder use VERSION` brings it back.")


def practice(
    owner: options.OwnerName,
    folder: options.LadderFolder = options.LADDER,
    bot: options.BotName = None,
    version: VersionNumber = None,
    against: Annotated[
        list[str] | None, Option(metavar="BOT", show_default="the yardsticks")
    ] = None,
    deals: Annotated[
        int, Option(min=1, max=MAX_DEALS, help="Each deal is played in every seat.")
    ] = 2,
    sandboxed: options.LadderSandbox = True,
) -> None:
    """Play an unrated match. This also works when submissions are closed."""
    ladder = open_to_play(folder, sandboxed)
    with ladder.reading() as session:
        own = find_version(find_bot(find_owner(session, owner), bot), version)
        opponents = [find_playing(session, name) for name in against or []]
        planned = plan_practice(session, ladder.settings, own, opponents, deals)
    with (
        busy(f"Playing {counted(planned.games, 'game')}"),
        LocalExecutor(1, LadderBuilds(ladder)) as executor,
    ):
        result = play_planned(ladder, planned, executor)
    with ladder.writing() as session:
        store_match(session, planned, result, ladder.sandboxed)
        last = games_stored(session)
    tally = Tally(list(planned.version_ids))
    for game in result.records:
        tally.count(game)
    table = new_table("Mean score", "Forfeits", first="Wins")
    for s in sorted(tally.standings.table(), key=lambda s: -s.wins):
        table.add_row(str(s.wins), plain(s.name), f"{s.mean_score:.1f}", str(s.forfeits))
    print_table(table)
    first = last - planned.games + 1
    say(f"\nUnrated. These are games {first} to {last}: see `ladder game`.", "dim")
