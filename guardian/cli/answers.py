"""Clearing what waits for an answer."""

from typing import Annotated

import typer

from guardian.cli.client import connect
from guardian.cli.feed import PostId
from guardian.cli.output import AsJson, Data, program, show

commands = typer.Typer()


@commands.command()
def answered(
    context: typer.Context,
    post: PostId,
    undo: Annotated[bool, typer.Option("--undo", help="Put it back.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take a mention or direct message off "Needs your answer"."""

    def in_words(now: Data) -> str:
        if not undo:
            return f"It does not wait for your answer now. To take that back: {program()} answered {post} --undo"
        if now["waiting"]:
            return "It waits for your answer again."
        return "It needs no answer: you have replied to it, or it was not sent to you."

    with connect(context) as api:
        show(api.call("DELETE" if undo else "POST", "feed", post, "answered"), as_json, in_words)
