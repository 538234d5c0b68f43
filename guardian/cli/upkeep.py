"""Leaving, coming back, the doctor and the service.

Export, restore and the doctor open the folder themselves, so they work when Guardian cannot start.
"""

import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from connectors.errors import GuardianError
from guardian.cli.client import agree, connect, is_at_a_terminal
from guardian.cli.output import AsJson, Data, listing, program, say, show
from guardian.cli.teaching import proposal_line
from guardian.cli.values import values

commands = typer.Typer()
service = typer.Typer(help="Start Guardian at login.", no_args_is_help=True)
commands.add_typer(service, name="service")

File = Annotated[Path, typer.Argument(metavar="FILE", readable=False)]


@commands.command()
def export(context: typer.Context, file: File, as_json: AsJson = False) -> None:
    """Write all your data but the secrets to one zip file."""
    from guardian.home import Home
    from guardian.upkeep.archive import export_to

    manifest = export_to(Home.locate(demo=context.obj), file)
    done = f"Exported to {file}. It is not encrypted, so keep it as you would a diary."
    show(manifest.model_dump(mode="json"), as_json, lambda _: done)


@commands.command()
def restore(context: typer.Context, file: File, as_json: AsJson = False) -> None:
    """Bring an export into a folder that holds none of your values, memories or corrections yet."""
    from guardian.home import Home
    from guardian.upkeep.restore import restore_from

    home = Home.locate(demo=context.obj)
    restored = restore_from(home, file, agree if is_at_a_terminal() else None)
    if restored.settings and home.running_server():
        with connect(context) as api:
            api.call("PATCH", "settings", body={})
    show(asdict(restored), as_json, _restored)


@commands.command()
def doctor(context: typer.Context, as_json: AsJson = False) -> None:
    """Check the account, models, disk, index, schedule and log, and say how to mend each."""
    from guardian.home import Home

    home, report = Home.locate(demo=context.obj), None
    with suppress(GuardianError, OSError):  # The checks below will name what is in the way.
        if home.data.exists() and home.running_server():
            with connect(context) as api:
                report = api.call("GET", "doctor")
    if report is None:
        from guardian.upkeep.doctor import examine

        report = asdict(examine(home))
    show(report, as_json, lambda found: "\n".join(map(_check_line, found["checks"])))
    raise typer.Exit(0 if report["ok"] else 1)


@values.command("export")
def export_values(context: typer.Context, file: File) -> None:
    """Write your values to a TOML file that you can edit and share."""
    from guardian.home import Home, write_private
    from guardian.store import Store
    from guardian.upkeep.values_file import values_as_toml

    home = Home.locate(demo=context.obj)
    home.create()
    home.check_destination(file)
    write_private(file, values_as_toml(Store(home.data).values.all()))
    say(f"Exported to {file}.")


@values.command("import")
def import_values(context: typer.Context, file: File, as_json: AsJson = False) -> None:
    """Add the values in a TOML file. Those that you hold already are not added again."""
    from guardian.home import read_text
    from guardian.limits import refuse_long_values_file

    with suppress(OSError):
        refuse_long_values_file(file.stat().st_size)
    body = {"toml": read_text(file)}
    with connect(context) as api:
        counts = api.call("POST", "values-file", body=body)
    show(counts, as_json, "{added} added, {updated} updated, {unchanged} held already.".format_map)


@values.command("import-filters")
def import_filters(context: typer.Context, as_json: AsJson = False) -> None:
    """Propose a value for each of your keyword filters on Mastodon."""
    with connect(context) as api:
        proposed = api.call("POST", "filter-imports")
    lines = listing(proposal_line, "No keyword filter is new to Guardian.")
    how = f"\nNothing changes until you run `{program()} proposals accept ID`." if proposed["items"] else ""
    show(proposed, as_json, lambda page: lines(page) + how)


@service.command()
def install(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8765,
    gateway_port: Annotated[int | None, typer.Option(min=1, max=65535, help="Serve Mastodon apps too.")] = None,
) -> None:
    """Write a systemd user unit or a launchd agent."""
    from guardian.home import Home
    from guardian.upkeep import service

    if port == gateway_port:  # The service would fail at each start, where nobody sees it.
        raise typer.BadParameter("The gateway needs a port of its own. Give --gateway-port another number.")
    options = ["--port", str(port), *(["--gateway-port", str(gateway_port)] if gateway_port else [])]
    found = service.service_for()
    service.install(found, Home.locate(), Path(sys.argv[0]).absolute(), options)
    say(f"Wrote {found.path}. To start it now and at each login, run:\n  {found.start}")
    say(found.after_logout)
    say("Then `guardian open` signs a browser in.")


@service.command()
def uninstall() -> None:
    """Remove the unit or the agent. Your data stays."""
    from guardian.upkeep import service

    found = service.service_for()
    service.uninstall(found)
    say(f"Removed {found.path}. If it is still running, stop it with:\n  {found.stop}")


def _restored(found: Data) -> str:
    counts = "values: {values:,}, memories: {memories:,}, corrections: {corrections:,}, posts: {posts:,}"
    return "\n".join([f"Restored {counts}, log entries: {{log_entries:,}}.".format_map(found), *found["notes"]])


def _check_line(check: Data) -> str:
    return f"{check['state']:8} {check['name'].capitalize()}: {check['detail']}"
