"""`ryzykanci tune`"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.bots.packaging.manifest import find_manifest, parse_manifest
from ryzykanci_referee.bots.packaging.parameter_table import with_defaults
from ryzykanci_referee.cli import options, report, verdicts
from ryzykanci_referee.cli.html_file import check_page, write_page
from ryzykanci_referee.cli.terminal import (
    TERMINAL,
    plain,
    print_json,
    quoted,
    remark,
    say,
    status_line,
    stop_signals,
)
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.files import TOML_LIMIT, decode, read_bytes, write_whole
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.reports.tuning import tuning_page
from ryzykanci_referee.runs.compare.design import By
from ryzykanci_referee.runs.compare.tuning import USUAL_GAMES, Tuning
from ryzykanci_referee.runs.naming import split_values, values_text, with_values
from ryzykanci_referee.runs.options import USUAL_SEATS, RunOptions


def tune(
    bot: Annotated[
        str,
        Argument(
            metavar="BOT",
            help="A folder whose bot.toml has parameters with ranges. "
            "One that is given a value, as in mybot:DEPTH=3, keeps it.",
        ),
    ],
    against: Annotated[
        list[str] | None,
        Option(
            metavar="BOT",
            help="An opponent. Repeat it for more.",
            show_default="the bot with its defaults",
        ),
    ] = None,
    games: Annotated[
        int, Option(min=1, help="The most games, for the search and the last comparison together.")
    ] = USUAL_GAMES,
    write: Annotated[
        bool, Option("--write", help="Save the best values as the defaults in bot.toml.")
    ] = False,
    seats: options.Seats = USUAL_SEATS,
    by: Annotated[
        By, Option(case_sensitive=False, help="Raise the lead in score, or the noisier win rate.")
    ] = By.SCORE,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    seed: options.Seed = None,
    move_ms: options.MoveMs = Clock.move_ms,
    reserve_ms: options.ReserveMs = Clock.reserve_ms,
    deck: options.Deck = None,
    sandbox: options.Sandboxed = False,
    resume: options.Resume = False,
    html: options.Html = None,
    logs: options.Logs = None,
    as_json: options.Json = False,
) -> None:
    """Search for the best values of a bot's parameters, and test them on fresh deals."""
    chosen = RunOptions(
        seed=seed,
        move_ms=move_ms,
        reserve_ms=reserve_ms,
        deck=deck,
        sandbox=sandbox,
        jobs=jobs,
        scheduler=scheduler,
        resume=resume,
        logs=logs,
    )
    if html:
        check_page(html)
    path, fixed = split_values(bot)
    if write and "@" in path and not os.path.exists(os.path.expanduser(path)):
        raise BadInput(f"--write cannot change {path}, which is a revision. Leave out one of them.")
    run = Tuning(bot, against or [], seats, games, by, chosen, TERMINAL)
    manifest = find_manifest(run.bot.folder or Path())
    if write and not os.access(manifest, os.W_OK):
        raise BadInput(f"{manifest}: it cannot be written to. Leave out --write.")
    with stop_signals() as stop, status_line() as show:
        run.play(stop.is_set, _Progress(run, show))

    report.report_forfeits(run)
    values = {name: str(value) for name, value in run.search.best.items()}
    found = f"{path}:{values_text(fixed | values)}"
    if as_json:
        print_json(run.as_json())
    else:
        _print_result(run)
    if run.duel:
        verdicts.warn_if_wins_disagree(run.duel)
    if not run.is_finished and not isinstance(run.failure, Failed):
        report.offer_resume(run)
    if run.is_gain and write:
        _write_defaults(manifest, values)
        remark(f"They are now the defaults in {manifest}.")
    elif run.is_gain:
        remark(f"To play with them, give the bot as {quoted(found)}")
        remark("To save them as the defaults, run the same command with --resume --write.", "dim")
    elif write:
        remark(f"{manifest} is unchanged.")
    if run.may_be_gain:
        words = ["compare", found, bot, "--by", by, "--seats", str(seats)]
        words += [word for other in against or [] for word in ("--against", other)]
        remark("The values that were found are ahead. To test them on more games:")
        remark(f"  ryzykanci {' '.join(map(quoted, words))}")
    if html:
        write_page(html, tuning_page(run))
        remark(f"Wrote {html}. Open it in a browser.")
    if run.failure:
        raise run.failure


@dataclass
class _Progress:
    """Call it with the games finished. It writes a line for each generation."""

    run: Tuning
    show: Callable[[str], None]
    _told = 0
    _comparing: verdicts.Progress | None = None

    def __call__(self, played: int) -> None:
        run, generations = self.run, self.run.search.generations
        if len(generations) > self._told:
            self._told = len(generations)
            remark(f"Generation {self._told} of {run.generations}: {values_text(run.search.best)}")
        if run.duel and not self._comparing:
            remark("Comparing those values with the defaults, on fresh deals")
            self._comparing = verdicts.Progress(run.duel, self.show)
        if self._comparing:
            self._comparing(played)
        else:
            self.show(f"{played:,} of at most {run.most_games:,} games")


def _print_result(run: Tuning) -> None:
    report.print_summary(run)
    table = report.new_table("Default", "Found", "Range", first="", second="Parameter")
    for name, parameter in run.parameters.items():
        numbers = parameter.default, run.search.best[name], f"{parameter.min} to {parameter.max}"
        table.add_row("", plain(name, "bold"), *map(str, numbers))
    say()
    report.print_table(table)
    if run.duel:
        verdicts.print_totals(run.duel, ("Found", "Default"))
        verdicts.print_difference(run.duel)
    else:
        say()
    say(run.conclusion, "bold green" if run.is_gain else "bold yellow")
    for hint in run.hints:
        say(hint)


def _write_defaults(manifest: Path, values: dict[str, str]) -> None:
    old, target = read_bytes(manifest, TOML_LIMIT), manifest.resolve()
    text = decode(old)
    now = parse_manifest(text, manifest, "")  # It may have been edited during the run.
    new = with_defaults(text, manifest, with_values(now, values).values)
    data = new.replace("\n", "\r\n" if b"\r" in old else "\n").encode()
    try:
        write_whole(target, data, target.stat().st_mode)
    except OSError as error:
        raise Failed(f"{manifest}: {error.strerror}. To try again, add --resume.") from None
