"""Saving posts for later."""

from functools import partial
from typing import Annotated

import typer

from guardian.cli.client import connect
from guardian.cli.feed import PostId, Uncover, post_lines
from guardian.cli.output import AsJson, Data, Limit, listing, program, say, show

commands = typer.Typer()


@commands.command()
def save(context: typer.Context, post: PostId, as_json: AsJson = False) -> None:
    """Save a post for later, on this computer."""
    with connect(context) as api:
        show(api.call("PUT", "saved", post), as_json, lambda _: f"Saved. To read it: {program()} saved")


@commands.command()
def saved(
    context: typer.Context,
    limit: Limit = 50,
    cursor: Annotated[str | None, typer.Option(help="Go on from an earlier page.")] = None,
    uncover: Uncover = False,
    as_json: AsJson = False,
) -> None:
    """Show the posts that you saved, the latest first."""
    empty = f"Nothing is saved. To save a post: {program()} save POST"
    posts = listing(partial(post_lines, uncovered=uncover), empty, between="\n\n")

    def in_words(page: Data) -> str:
        return posts(page) + (f"\n\nMore: {program()} saved --cursor {page['next']}" if page["next"] else "")

    with connect(context) as api:
        show(api.call("GET", "saved", limit=limit, cursor=cursor), as_json, in_words)


@commands.command()
def unsave(context: typer.Context, post: PostId) -> None:
    """Take a post off the saved list."""
    with connect(context) as api:
        was_saved = api.call("GET", "feed", post)["saved"]
        api.call("DELETE", "saved", post)
    say("No longer saved. It expires as any other post." if was_saved else "That post was not saved.")
