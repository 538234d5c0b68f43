"""The browsers that are signed in."""

from typing import Annotated

import typer

from guardian.cli.client import connect
from guardian.cli.output import AsJson, Data, listing, local, say, show

browsers = typer.Typer(help="See which browsers are signed in, and sign them out.", no_args_is_help=True)


@browsers.command("list")
def list_browsers(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the browsers that are signed in."""
    with connect(context) as api:
        show(api.call("GET", "browsers", limit=200), as_json, listing(_line, "No browser is signed in."))


@browsers.command("sign-out")
def sign_out(
    context: typer.Context,
    browser_id: Annotated[str | None, typer.Argument(metavar="ID")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every browser, and every link not yet used.")] = False,
) -> None:
    """Sign a browser out, at once."""
    if every == (browser_id is not None):
        raise typer.BadParameter("Give either an ID or --all.")
    with connect(context) as api:
        api.call("DELETE", "browsers", *([] if browser_id is None else [browser_id]))
    say("Every browser is signed out." if every else "That browser is signed out.")


def _line(browser: Data) -> str:
    began, used = (f"{local(browser[name]):%Y-%m-%d %H:%M}" for name in ("signed_in_at", "last_used_at"))
    return f"{browser['id']}  {browser['name']}, signed in {began}, last used {used}"
