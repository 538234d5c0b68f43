"""Commitments."""

from typing import Annotated

import typer

from guardian.cli.client import connect
from guardian.cli.output import AsJson, Data, Limit, listing, quoted, show

commands = typer.Typer()
commitments = typer.Typer(help="What you have to do or attend, and its reminders.", no_args_is_help=True)
commands.add_typer(commitments, name="commitments")

Uid = Annotated[str, typer.Argument(metavar="ID")]
At = Annotated[str | None, typer.Option(metavar="HH:MM", help="Its start. With none or '', it is for the whole day.")]
End = Annotated[str | None, typer.Option(metavar="HH:MM", help="Its end.")]
Days = Annotated[int | None, typer.Option(help="How many days it takes up.")]
Zone = Annotated[str | None, typer.Option(help="The time zone of its times, if not yours.")]
Repeat = Annotated[
    str | None, typer.Option(help="daily, weekdays, weekly, fortnightly, monthly, yearly, an RRULE, or '' for once.")
]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="The last day of a series.")]
Lead = Annotated[str | None, typer.Option(metavar="MINUTES", help="How long before it to remind you. '' is the usual.")]
IsReminder = Annotated[bool | None, typer.Option("--reminder/--no-reminder", help="A reminder rings at its time.")]


@commitments.command("list")
def list_commitments(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Past ones too, latest first.")] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """Show what is coming, soonest first."""
    with connect(context) as api:
        found = api.call("GET", "commitments", show="all" if everything else "coming", limit=limit)
        show(found, as_json, listing(_lines, "There are none. Tell Guardian, or use `guardian commitments add`."))


@commitments.command()
def add(
    context: typer.Context,
    title: str,
    day: Annotated[str, typer.Argument(metavar="DATE", help="YYYY-MM-DD.")],
    at: At = None,
    end: End = None,
    days: Days = None,
    zone: Zone = None,
    repeat: Repeat = None,
    until: Until = None,
    lead: Lead = None,
    reminder: IsReminder = None,
    as_json: AsJson = False,
) -> None:
    """Add one, as in: add Dentist 2026-03-08 --at 15:00"""
    body = _given(day=day, start=at, end=end, days=days, zone=zone, rule=repeat, until=until, lead=lead)
    with connect(context) as api:
        show(api.call("POST", "commitments", body=body | _given(title=title, is_reminder=reminder)), as_json, _lines)


@commitments.command()
def edit(
    context: typer.Context,
    uid: Uid,
    title: Annotated[str | None, typer.Option(help="Its new title.")] = None,
    day: Annotated[str | None, typer.Option(metavar="DATE", help="Its day, or the first of a series.")] = None,
    at: At = None,
    end: End = None,
    days: Days = None,
    zone: Zone = None,
    repeat: Repeat = None,
    until: Until = None,
    lead: Lead = None,
    reminder: IsReminder = None,
    skip: Annotated[str | None, typer.Option(metavar="DATE", help="Leave one time of a series out.")] = None,
    unskip: Annotated[str | None, typer.Option(metavar="DATE", help="Put that time back.")] = None,
    as_json: AsJson = False,
) -> None:
    """Change the parts that you name."""
    body = _given(day=day, start=at, end=end, days=days, zone=zone, rule=repeat, until=until, lead=lead)
    body |= _given(title=title, is_reminder=reminder)
    if [bool(body), skip is not None, unskip is not None].count(True) != 1:
        raise typer.BadParameter("Name what to change, or else one day to --skip or --unskip.")
    with connect(context) as api:
        if body:
            changed = api.call("PATCH", "commitments", uid, body=body)
        else:
            changed = api.call("PUT" if unskip is None else "DELETE", "commitments", uid, "skips", skip or unskip or "")
        show(changed, as_json, _lines)


@commitments.command()
def remove(context: typer.Context, uid: Uid, as_json: AsJson = False) -> None:
    """Remove one, with every time of it. The words that it cites stay."""
    with connect(context) as api:
        show(api.call("DELETE", "commitments", uid), as_json, lambda _: "Removed.")


def _given(**options: object) -> Data:
    """An empty one takes that part away."""
    return {name: None if value == "" else value for name, value in options.items() if value is not None}


def _lines(each: Data) -> str:
    line = f"{each['uid']}  {each['when']}  {each['title']}{'  (imported)' * (each['source'] == 'import')}"
    return f"{line}\n{quoted(each['words'])}" if each["words"] else line
