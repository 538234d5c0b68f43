"""The `guardian` command. Each command makes a call to the API and prints the answer."""

import sys
from typing import Annotated

import typer

from connectors.errors import GuardianError
from guardian.cli import account, companion, feed, server, system, values
from guardian.cli.output import warn

_HELP = """An AI companion and attention guardian that runs on your own computer.

\b
  guardian serve --demo
  guardian login mastodon.social
  guardian values add "No politics, please"
  guardian sync && guardian feed
  guardian chat
"""

cli = typer.Typer(
    help=_HELP, no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
for subject in (server, account, values, feed, companion, system):
    cli.add_typer(subject.commands)


@cli.callback()
def _options(
    context: typer.Context, demo: Annotated[bool, typer.Option("--demo", help="Use the demo's data.")] = False
) -> None:
    context.obj = demo


def main() -> None:
    try:
        cli(prog_name="guardian")
    except GuardianError as error:
        warn(str(error))
        sys.exit(1)
