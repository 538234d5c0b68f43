"""The facts that Guardian has been told."""

from typing import Annotated

import typer

from guardian.cli.client import connect
from guardian.cli.output import AsJson, Data, Limit, listing, local, show

commands = typer.Typer()
facts = typer.Typer(help="What you have told Guardian of yourself and your people.", no_args_is_help=True)
commands.add_typer(facts, name="facts")

FactId = Annotated[str, typer.Argument(metavar="ID")]


@facts.command("list")
def list_facts(context: typer.Context, limit: Limit = 200, as_json: AsJson = False) -> None:
    """Show each fact, since when it holds, and what it replaced."""
    with connect(context) as api:
        show(api.call("GET", "facts", limit=limit), as_json, listing(_lines, "None yet. They come from what you say."))


@facts.command()
def edit(
    context: typer.Context,
    fact_id: FactId,
    value: Annotated[str | None, typer.Argument(help="What is so now.")] = None,
    attribute: Annotated[str | None, typer.Option(help="Its kind, such as home, work or allergy.")] = None,
    about: Annotated[str | None, typer.Option(help="Whom it is about. '' is you.")] = None,
    thing: Annotated[str | None, typer.Option(help="What a detail is of, such as 'favourite colour'.")] = None,
    as_json: AsJson = False,
) -> None:
    """Put a new fact in its place. The old one stays as history."""
    body = {"value": value, "attribute": attribute, "about": about, "thing": thing}
    if set(body.values()) == {None}:
        raise typer.BadParameter("Give the new value, or an option.")
    with connect(context) as api:
        show(api.call("PATCH", "facts", fact_id, body=body), as_json, _lines)


@facts.command()
def remove(context: typer.Context, fact_id: FactId, as_json: AsJson = False) -> None:
    """Remove one that was misread. Your words stay, and what it replaced stands again."""
    with connect(context) as api:
        show(api.call("DELETE", "facts", fact_id), as_json, lambda _: "Removed.")


def _lines(fact: Data) -> str:
    earlier = [f"    before: {each['text']}  ({local(each['since']):%Y-%m-%d})" for each in fact["history"]]
    return "\n".join([f"{fact['id']}  {fact['text']}  (since {local(fact['since']):%Y-%m-%d})", *earlier])
