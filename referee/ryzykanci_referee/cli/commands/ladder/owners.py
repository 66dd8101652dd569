"""Commands about one owner's bots."""

from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.ladder.lineup import print_lineup
from ryzykanci_referee.cli.commands.ladder.playing import open_to_play
from ryzykanci_referee.cli.report import new_table, print_table
from ryzykanci_referee.cli.terminal import busy, plain, print_json, say
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import when
from ryzykanci_referee.ladder.people import lineup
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
from ryzykanci_referee.ladder.views.bots import Log, list_logs
from ryzykanci_referee.ladder.views.comparison import baseline_of, comparison_of
from ryzykanci_referee.ladder.views.lineup import get_lineup
from ryzykanci_referee.ladder.views.paging import MAX_ID, Paging
from ryzykanci_referee.ladder.views.queues import practice_results
from ryzykanci_referee.text import counted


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
            bots = [
                bot.name if lineup.playing_version(bot) else f"{bot.name} ({lineup.bot_state(bot)})"
                for bot in owner.bots
                if bot.active
            ]
            line = f"{owner.name}: {', '.join(bots) or 'no bot'}"
            if owner.extension:
                line += f" (until {when(owner.extension, ladder.settings.deadline)})"
            say(line)


def versions(
    owner: options.OwnerName,
    folder: options.LadderFolder = options.LADDER,
    as_json: options.Json = False,
) -> None:
    """List an owner's versions: which plays, and whether it is better than the one before."""
    ladder = Ladder(folder)
    with ladder.reading() as session:
        person = find_owner(session, owner)
        found = [version for bot in person.bots for version in bot.versions]
        status = get_lineup(session, ladder.settings, person.id)
        compared = {
            new: comparison_of(session, new, old)
            for new in found
            if new.active and (old := baseline_of(new))
        }
        if as_json:
            keys = ("active", "benched", "digest", "games", "mu", "sigma")
            rows = [
                {"name": v.bot.name, "version": v.number, "received_at": v.received_at.isoformat()}
                | {key: getattr(v, key) for key in keys}
                | {"state": lineup.state_of(v), "summary": lineup.describe(v)}
                | {"comparison": compared[v].model_dump(mode="json") if v in compared else None}
                for v in found
            ]
            print_json({"versions": rows, "lineup": status.model_dump(mode="json")})
            return
        table = new_table("Received", "Rating", "Games", "Forfeits", "", first="Version")
        for v in found:
            received = when(v.received_at, ladder.settings.deadline)
            figures = f"{v.rating.cautious:.2f}", f"{v.games:,}", f"{v.forfeits:,}"
            table.add_row(str(v.number), plain(v.bot.name), received, *figures, lineup.state_of(v))
        print_table(table)
        print_lineup(status, person.name, folder)
        for new, comparison in compared.items():
            say(f"\n{new.bot.name}: {comparison.summary} {comparison.evidence}")


def log(
    owner: options.OwnerName,
    folder: options.LadderFolder = options.LADDER,
    bot: options.BotName = None,
    version: options.VersionNumber = None,
    match: Annotated[
        int | None,
        Option(min=1, max=MAX_ID, metavar="N", help="Only the logs of this match or practice."),
    ] = None,
) -> None:
    """Show an owner's last submission, and what their bot has printed and forfeited."""
    with Ladder(folder).reading() as session:
        person = find_owner(session, owner)
        if match:
            kept = [
                (each, row)
                for theirs in ([find_bot(person, bot)] if bot else person.bots)
                for each in ([find_version(theirs, version)] if version else theirs.versions)
                for row in list_logs(session, each, Paging(), match).items
            ]
            for each, row in kept:
                _print_log(lineup.name_of(each), row)
            if not kept:
                say(f"{person.name} has no log of match {match}.")
            return
        if submission := submissions.latest(session, person):
            say(f"Submission {submission.id}, {submission.name}: {submission.status}", "bold")
            say(submission.log)
        bots = [find_bot(person, bot)] if bot or version or not submission else person.bots
        for chosen in (find_version(each, version) for each in bots):
            rows = list_logs(session, chosen, Paging(limit=2), only_forfeits=True).items
            for row in rows[::-1] or list_logs(session, chosen, Paging(limit=1)).items:
                _print_log(lineup.name_of(chosen), row)


def _print_log(name: str, row: Log) -> None:
    say(f"{name} in match {row.match_id}: {counted(row.forfeits, 'forfeit')}", "bold")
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
        why_not = "" if lineup.plays(chosen) else f" {lineup.describe(chosen)}"
        say(f"{chosen.bot.label} is now version {version}.{why_not}")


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
    version: options.VersionNumber = None,
    against: Annotated[
        list[str] | None, Option(metavar="BOT", show_default="the yardsticks")
    ] = None,
    against_version: Annotated[
        list[int] | None, Option(metavar="N", help="Another version of the same bot.")
    ] = None,
    yardsticks: Annotated[
        bool, Option("--yardsticks", help="Fill the table with yardsticks, beside those you chose.")
    ] = False,
    deals: Annotated[
        int, Option(min=1, max=MAX_DEALS, help="Each deal is played in every seat.")
    ] = 2,
    sandboxed: options.LadderSandbox = True,
) -> None:
    """Play an unrated match. This also works when submissions are closed."""
    ladder = open_to_play(folder, sandboxed)
    with ladder.reading() as session:
        own = find_version(find_bot(find_owner(session, owner), bot), version)
        opponents = [find_version(own.bot, number) for number in against_version or []]
        opponents += [find_playing(session, name) for name in against or []]
        planned = plan_practice(session, ladder.settings, own, opponents, deals, yardsticks or None)
    with (
        busy(f"Playing {counted(planned.games, 'game')}"),
        LocalExecutor(1, LadderBuilds(ladder)) as executor,
    ):
        result = play_planned(ladder, planned, executor)
    with ladder.writing() as session:
        match = store_match(session, planned, result, ladder.sandboxed).id
        last = games_stored(session)
        players = practice_results(session, [e.version_id for e in planned.entrants], match)
    table = new_table("Mean score", "Forfeits", first="Wins")
    for entrant, p in sorted(zip(planned.entrants, players, strict=True), key=lambda e: -e[1].wins):
        name = plain(f"{entrant.label} v{p.version}")
        table.add_row(str(p.wins), name, f"{p.mean_score:.1f}", str(p.forfeits))
    print_table(table)
    first = last - planned.games + 1
    say(f"\nUnrated. These are games {first} to {last}: see `ladder game`.", "dim")
    say(f"For what your bots printed, see `ladder log --match {match}`.", "dim")
