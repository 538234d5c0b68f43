"""The log of generated outputs."""

from typing import Annotated

import typer

from guardian.cli.client import connect
from guardian.cli.output import AsJson, Data, Limit, listing, local, quoted, show

commands = typer.Typer()
log = typer.Typer()
commands.add_typer(log, name="log")
Flagged = Annotated[bool, typer.Option("--flagged", help="Only what was stopped, dropped or cut short.")]


@log.callback(invoke_without_command=True)
def show_log(context: typer.Context, limit: Limit = 20, flagged: Flagged = False, as_json: AsJson = False) -> None:
    """Show what the AI has written, newest first."""
    if context.invoked_subcommand is None:
        with connect(context) as api:
            entries = api.call("GET", "outputs", limit=limit, flagged=flagged)
        show(
            entries,
            as_json,
            listing(output_lines, "Nothing is flagged." if flagged else "The AI has written nothing yet."),
        )


@log.command()
def verify(context: typer.Context, as_json: AsJson = False) -> None:
    """Check that no entry was edited, blanked, removed or moved."""
    with connect(context) as api:
        check = api.call("GET", "outputs", "verify")
    show(check, as_json, lambda _: check["fault"] or f"The log is whole: {check['entries']} entries.")
    raise typer.Exit(bool(check["fault"]))


def output_lines(entry: Data) -> str:
    when = f"{local(entry['at']):%Y-%m-%d %H:%M}"
    head = f"{entry['id']}  {when}  {entry['purpose']}  [AI] {entry['model']}  {entry['flag'] or ''}"
    details = {
        "digest": (entry["digest"] or "")[:12],
        "persona": entry["persona"],
        "in place of": entry["replaces"],
        "from": " ".join(entry["inputs"]),
    }
    known = "; ".join(f"{name} {value}" for name, value in details.items() if value)
    text = quoted("(forgotten)" if entry["forgotten"] else entry["text"])
    return "\n".join(filter(None, [head.rstrip(), known and f"  {known}", text]))
