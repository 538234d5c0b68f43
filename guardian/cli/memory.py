"""Searching and forgetting memories."""

import time
from typing import Annotated

import typer

from guardian.cli.client import Client, connect
from guardian.cli.output import AsJson, Data, Limit, listing, local, marked, say, show, warn

commands = typer.Typer()
memory = typer.Typer(help="What Guardian remembers.", no_args_is_help=True)
commands.add_typer(memory, name="memory")


@memory.command()
def search(context: typer.Context, query: str, limit: Limit = 10, as_json: AsJson = False) -> None:
    """Find memories by their words and their meaning."""
    with connect(context) as api:
        if api.start_working():
            follow_indexing(api)
        api.settle()
        show(
            api.call("GET", "memories", q=query, limit=limit),
            as_json,
            listing(memory_line, "Nothing is remembered yet."),
        )


@memory.command()
def forget(context: typer.Context, memory_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Forget a memory, and all that was written from it."""
    with connect(context) as api:
        api.call("DELETE", "memories", memory_id)
    say("Forgotten.")


def follow_indexing(api: Client) -> None:
    """A line for each twentieth, until the index is whole or its work fails."""
    told = None
    while (index := api.call("GET", "memory-index"))["indexed"] < index["total"]:
        if told != (told := 20 * index["indexed"] // index["total"]):
            warn(f"Indexing: {index['indexed']:,} of {index['total']:,} memories. Ctrl-C stops, and nothing is lost.")
        if (status := api.call("GET", "status"))["stalled"]:
            return warn(" ".join(status["problems"]))
        time.sleep(0.5)
    if told is not None:
        warn(f"Indexed: {index['total']:,} memories.")
    return None


def memory_line(found: Data) -> str:
    speaker = f"{found['speaker']}: " if found["speaker"] else ""
    cites = f" (from {', '.join(found['cites'])})" if found["cites"] else ""
    cites += f" (superseded by {found['superseded_by']})" if found["superseded_by"] else ""
    words = " ".join(marked(found).split())
    return f"{found['id']}  {local(found['at']):%Y-%m-%d} {found['kind']}  {speaker}{words}{cites}"
