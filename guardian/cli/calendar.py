"""The calendar feed, and importing a calendar."""

from pathlib import Path
from typing import Annotated

import typer

from connectors.errors import InputError
from guardian.cli.client import connect
from guardian.cli.output import AsJson, Data, say, show
from guardian.limits import MAX_CALENDAR_BYTES, refuse_long_calendar

commands = typer.Typer()
calendar = typer.Typer(help="Your commitments in a calendar app, and its events here.", no_args_is_help=True)
commands.add_typer(calendar, name="calendar")


@calendar.command("import")
def import_calendar(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="FILE", help="An .ics file, or a zip of them.")],
    as_json: AsJson = False,
) -> None:
    """Add a calendar's events. Those that were imported before are updated."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_CALENDAR_BYTES + 1)
    except OSError as error:
        raise InputError(cause=f"{path} cannot be read: {error.strerror}.", fix="Check the path.") from None
    refuse_long_calendar(len(content))
    with connect(context) as api:
        show(api.send("calendar-imports", content, "text/calendar"), as_json, lambda done: str(done["summary"]))


@calendar.command("remove-imported")
def remove_imported(context: typer.Context) -> None:
    """Remove every imported event."""
    with connect(context) as api:
        api.call("DELETE", "calendar-imports")
    say("No imported event is left.")


@calendar.command("new-link")
def new_link(context: typer.Context, as_json: AsJson = False) -> None:
    """Make a secret address to subscribe to. Any earlier one stops working."""
    with connect(context) as api:
        show(api.call("POST", "calendar-key"), as_json, _address)


@calendar.command()
def link(context: typer.Context, as_json: AsJson = False) -> None:
    """Show that address."""
    with connect(context) as api:
        show(api.call("GET", "calendar-key"), as_json, _address)


@calendar.command()
def revoke(context: typer.Context) -> None:
    """End that address."""
    with connect(context) as api:
        api.call("DELETE", "calendar-key")
    say("No address opens the calendar now.")


def _address(feed: Data) -> str:
    if not feed["enabled"]:
        return "There is no address. Make one with `guardian calendar new-link`."
    return f"{feed['url']}\nIt answers while `guardian serve` runs. Whoever has it can read your titles and times."
