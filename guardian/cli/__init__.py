"""The `guardian` command. Each command makes a call to the API and prints the answer."""

import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from connectors.errors import GuardianError
from guardian.cli import (
    account,
    answers,
    beliefs,
    briefing,
    calendar,
    chat,
    commitments,
    days,
    facts,
    feed,
    imports,
    log,
    memory,
    outlets,
    saved,
    server,
    system,
    teaching,
    town,
    upkeep,
    values,
)
from guardian.cli.output import warn

_HELP = """An AI companion and attention guardian that runs on your own computer.

\b
  guardian serve --demo
  guardian login mastodon.social
  guardian values add "No politics, please"
  guardian sync && guardian briefing
  guardian chat
"""

cli = typer.Typer(
    help=_HELP, no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
memory.memory.add_typer(imports.commands)
for subject in (
    *(server, account, values, briefing, feed, answers, saved, teaching, beliefs, chat, days),
    *(commitments, calendar, facts, memory, log, town, outlets, system, upkeep),
):
    cli.add_typer(subject.commands)


@cli.callback()
def _options(
    context: typer.Context, demo: Annotated[bool, typer.Option("--demo", help="Use the demo's data.")] = False
) -> None:
    context.obj = demo
    _finish_forgetting(demo)


def _finish_forgetting(demo: bool) -> None:
    """One that was cut off has left the record, but not yet the disk."""
    from guardian.home import UNFINISHED_SCRUB, Home

    home = Home.locate(demo=demo)
    if os.access(home.data / UNFINISHED_SCRUB, os.F_OK) and home.record.exists() and not home.running_server():
        from guardian.memory.scrubbing import Scrubber
        from guardian.store import Store

        try:
            Scrubber(Store(home.data)).finish()
        except GuardianError as error:
            warn(str(error))


def main() -> None:
    status = 0
    try:
        cli(prog_name="guardian")
    except GuardianError as error:
        warn(str(error))
        status = 1
    except SystemExit as end:
        status = int(end.code or 0)
    with suppress(OSError):
        sys.stdout.flush()
    # Python would wait for any thread that is inside a model or a download. The record is safe to leave at any point.
    os._exit(status)
