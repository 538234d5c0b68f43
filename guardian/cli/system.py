"""Status, the log of generated outputs, and upkeep."""

import typer

from guardian.cli.account import gap_line
from guardian.cli.client import connect
from guardian.cli.output import AsJson, Data, Limit, listing, quoted, say, show

commands = typer.Typer()
log = typer.Typer()
commands.add_typer(log, name="log")


@commands.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the account, the model and any problems."""
    with connect(context) as api:
        show(api.call("GET", "status"), as_json, _status)


@commands.command()
def reindex(context: typer.Context) -> None:
    """Rebuild the vector indexes from the record."""
    with connect(context) as api:
        api.call("POST", "reindex")
        api.settle()
        left = api.call("GET", "status")["pending"]
    say("The indexes are being rebuilt." if left else "The indexes are rebuilt.")


@log.callback(invoke_without_command=True)
def show_log(context: typer.Context, limit: Limit = 20, as_json: AsJson = False) -> None:
    """Show what the AI has written, newest first."""
    if context.invoked_subcommand is None:
        with connect(context) as api:
            show(api.call("GET", "outputs", limit=limit), as_json, listing(_output, "The AI has written nothing yet."))


@log.command()
def verify(context: typer.Context, as_json: AsJson = False) -> None:
    """Check that no entry was edited, removed or moved."""
    with connect(context) as api:
        check = api.call("GET", "outputs", "verify")
    show(check, as_json, lambda _: check["fault"] or f"The log is whole: {check['entries']} entries.")
    raise typer.Exit(bool(check["fault"]))


def _output(entry: Data) -> str:
    head = f"{entry['id']}  {entry['at'][:16]} UTC  {entry['purpose']}  [AI] {entry['model']}  {entry['flag'] or ''}"
    return f"{head.rstrip()}\n{quoted('(forgotten)' if entry['forgotten'] else entry['text'])}"


def _status(now: Data) -> str:
    account, model = now["account"], now["model"]
    lines = [
        f"Guardian {now['version']}",
        "Account: " + (f"{account['acct']} on {account['server']}" if account else "none"),
        f"Language model: {model['name'] or 'none'} ({model['backend']})",
        f"Last sync: {now['last_sync'] or 'never'}",
        f"Work waiting: {now['pending']}",
    ]
    return "\n".join(filter(None, [*lines, model["problem"], *now["problems"], *map(gap_line, now["gaps"])]))
