"""Starting a ladder, running it and looking at it."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.ladder.playing import executor_for, log_line, open_to_play
from ryzykanci_referee.cli.report import print_standings
from ryzykanci_referee.cli.terminal import print_json, quoted, say, stop_signals
from ryzykanci_referee.ladder import settings
from ryzykanci_referee.ladder.bots import rulings
from ryzykanci_referee.ladder.bots.yardsticks import enter_yardstick, withdraw_yardstick
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.maintenance.create import create_ladder
from ryzykanci_referee.ladder.people import lineup
from ryzykanci_referee.ladder.people.actions import SHELL, record
from ryzykanci_referee.ladder.people.owners import find_labelled, find_version
from ryzykanci_referee.ladder.play.pairing import Pairing
from ryzykanci_referee.ladder.play.practice import find_playing
from ryzykanci_referee.ladder.play.runner import Runner
from ryzykanci_referee.ladder.results.runs import graded_run
from ryzykanci_referee.ladder.results.standings import Row, games_stored, ladder_rows
from ryzykanci_referee.text import counted

Label = Annotated[str, Argument(metavar="BOT", help="owner/name, or a name that only one bot has.")]


def init(folder: options.LadderFolder = options.LADDER) -> None:
    """Create a ladder. The quick bundled bots join it as yardsticks (reference opponents)."""
    create_ladder(folder)
    say(f"The ladder is in {folder}, and its settings are in {folder / settings.FILE}.\n")
    say("  ryzykanci doctor")
    say(f"  ryzykanci submit BOT --ladder {quoted(folder)} --owner NAME")
    say(f"  ryzykanci ladder run --ladder {quoted(folder)}")


def yardstick(
    name: Annotated[
        str, Argument(metavar="BOT", help="A bundled bot, such as expert or expert:PLAYOUTS=500.")
    ],
    folder: options.LadderFolder = options.LADDER,
    withdraw: Annotated[
        bool, Option("--withdraw", help="Remove it from the ladder. Its games are kept.")
    ] = False,
) -> None:
    """Add a bundled bot as a yardstick (a reference opponent)."""
    with Ladder(folder).writing() as session:
        if withdraw:
            say(f"{withdraw_yardstick(session, name).name} is withdrawn, and leaves the standings.")
        else:
            version = enter_yardstick(session, name)
            say(
                f"{version.bot.name} is a yardstick. It takes a rank among the entrants, and the "
                f"grades get the columns vs_{version.bot.name}."
            )
            if version.benched:
                say(f"{lineup.describe(version)} See `ladder unbench`.", "red")
        record(session, SHELL, f"{'Withdrew' if withdraw else 'Added'} a yardstick", name)
        if graded_run(session):
            say("Finals that have already begun keep their bots, and the grades come from them.")


def run(
    folder: options.LadderFolder = options.LADDER,
    games: Annotated[
        int | None,
        Option(
            min=1,
            help="Stop after this many games, rounded up to whole matches.",
            show_default="until stopped",
        ),
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    sandboxed: options.LadderSandbox = True,
    as_json: options.Json = False,
) -> None:
    """Check submissions and play matches."""
    ladder, jobs = open_to_play(folder, sandboxed), options.chosen_jobs(jobs)
    with (
        ladder.running(),
        stop_signals() as stop,
        executor_for(ladder, jobs, scheduler) as executor,
    ):
        Runner(ladder, Pairing(games), executor, jobs, log_line, stop.is_set, games is None).run()
    _show(ladder, as_json)


def standings(folder: options.LadderFolder = options.LADDER, as_json: options.Json = False) -> None:
    """Show the ladder's standings."""
    _show(Ladder(folder), as_json)


def _show(ladder: Ladder, as_json: bool) -> None:
    with ladder.reading() as session:
        print_rows(games_stored(session), ladder_rows(session), as_json)


def print_rows(games: int, rows: Sequence[Row], as_json: bool, **more: object) -> None:
    if as_json:
        print_json({"games": games, **more, "standings": [row.as_json() for row in rows]})
        return
    say(f"{counted(games, 'game')}\n", "dim")
    places = [f"{row.places[0]}–{row.places[1]}" for row in rows if row.places]
    extra = {"Version": [str(row.version.number) for row in rows]} | (
        {"Place": places} if places else {}
    )
    print_standings([row.standing for row in rows], extra)
    for row in rows:
        if row.benched:
            say(f"{row.standing.name} is benched. {row.benched}", "red")
        elif row.version.flagged:
            say(
                f"{row.standing.name} is flagged: this machine keeps failing its matches.", "yellow"
            )


def bench(
    bot: Label,
    folder: options.LadderFolder = options.LADDER,
    reason: Annotated[
        str, Option(help="Why it is benched. Its owner sees this.")
    ] = "The organiser benched it.",
) -> None:
    """Stop a bot's active version from playing, on the ladder and in new finals."""
    with Ladder(folder).writing() as session:
        version = find_playing(session, bot)
        rulings.bench(session, SHELL, version, reason or "No reason was given.")
        say(f"{version.bot.label} version {version.number} is benched.")


def unbench(
    bot: Label,
    folder: options.LadderFolder = options.LADDER,
    number: options.VersionNumber = None,
) -> None:
    """Let a benched or flagged bot play again."""
    with Ladder(folder).writing() as session:
        if number is None:
            version = find_playing(session, bot)
        else:
            version = find_version(find_labelled(session, bot), number)
        rulings.bench(session, SHELL, version, None)
        if lineup.plays(version):
            say(f"{version.bot.label} version {version.number} plays again.")
        else:
            say(f"It is off the bench, but {lineup.describe(version)}")


def disqualify(
    bot: Label,
    reason: Annotated[str, Option(help="Its owner sees this, and it is in the grades.")],
    folder: options.LadderFolder = options.LADDER,
) -> None:
    """Take every version of a bot out of the ladder and of every run of the finals."""
    with Ladder(folder).writing() as session:
        rulings.disqualify(session, SHELL, chosen := find_labelled(session, bot), reason)
        say(f"{chosen.label} is disqualified. The bots below it move up, in the finals too.")


def reinstate(bot: Label, folder: options.LadderFolder = options.LADDER) -> None:
    """Undo a disqualification."""
    with Ladder(folder).writing() as session:
        rulings.disqualify(session, SHELL, chosen := find_labelled(session, bot), None)
        say(f"{chosen.label} is not disqualified.")
