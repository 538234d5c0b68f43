"""Stating values."""

from typing import Annotated

import typer

from guardian.cli.client import connect
from guardian.cli.output import AsJson, Data, listing, say, show

commands = typer.Typer()
values = typer.Typer(help="What you want more of and less of, in your own words.", no_args_is_help=True)
commands.add_typer(values, name="values")

ValueId = Annotated[str, typer.Argument(metavar="ID")]


@values.command()
def add(context: typer.Context, text: str, as_json: AsJson = False) -> None:
    """State a value, such as "More local birdwatching"."""
    with connect(context) as api:
        show(api.call("POST", "values", body={"statement": text}), as_json, value_lines)


@values.command("list")
def list_values(context: typer.Context, as_json: AsJson = False) -> None:
    """Show your values, and how Guardian reads them."""
    with connect(context) as api:
        show(
            api.call("GET", "values", limit=200),
            as_json,
            listing(value_lines, 'None yet. Try `guardian values add "No politics"`.'),
        )


@values.command()
def edit(
    context: typer.Context,
    value_id: ValueId,
    text: Annotated[str | None, typer.Argument(help="A new sentence.")] = None,
    action: Annotated[str | None, typer.Option(help="fold, raise or none.")] = None,
    subject: Annotated[str | None, typer.Option(help="What a matching post is about.")] = None,
    kind: Annotated[str | None, typer.Option(help="subject or tone.")] = None,
    strength: Annotated[str | None, typer.Option(help="mild, normal or absolute.")] = None,
    strict: Annotated[bool | None, typer.Option(help="Fold in doubt, and while waiting for a verdict.")] = None,
    as_json: AsJson = False,
) -> None:
    """Reword a value, or put Guardian's reading right."""
    given = {
        "statement": text,
        "action": action,
        "subject": subject,
        "kind": kind,
        "strength": strength,
        "strict": strict,
    }
    with connect(context) as api:
        body = {name: value for name, value in given.items() if value is not None}
        show(api.call("PATCH", "values", value_id, body=body), as_json, value_lines)


@values.command()
def history(context: typer.Context, value_id: ValueId, as_json: AsJson = False) -> None:
    """Show every wording that a value has had."""
    with connect(context) as api:
        revisions = api.call("GET", "values", value_id, "history", limit=200)
    show(revisions, as_json, listing(lambda each: f"{each['at'][:10]}  {each['statement']}", ""))


@values.command()
def remove(context: typer.Context, value_id: ValueId) -> None:
    """Stop acting on a value. Its history is kept."""
    with connect(context) as api:
        api.call("DELETE", "values", value_id)
    say("Removed.")


def value_lines(value: Data) -> str:
    notes = [value["meaning"], value["reading"]["question"], *value["warnings"]]
    return "\n    ".join([f"{value['id']}  {value['statement']}".strip(), *filter(None, notes)])
