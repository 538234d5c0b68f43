"""Filter sync and Atom."""

from typing import Annotated

import typer

from guardian.cli.client import Client, connect
from guardian.cli.output import AsJson, Data, local, say, show

commands = typer.Typer()
filter_sync = typer.Typer(help="Fold posts in your own Mastodon apps, by your server's filters.", no_args_is_help=True)
commands.add_typer(filter_sync, name="filter-sync")
atom = typer.Typer(help="The digests and raised posts in a feed reader.", no_args_is_help=True)
commands.add_typer(atom, name="atom")


@filter_sync.command("on")
def turn_on(context: typer.Context, as_json: AsJson = False) -> None:
    """Start. Your server's admin can see the filters' titles, and which posts are attached."""
    with connect(context) as api:
        _configure(api, {"enabled": True}, as_json)


@filter_sync.command("off")
def turn_off(context: typer.Context, as_json: AsJson = False) -> None:
    """Stop, and remove all of Guardian's filters."""
    with connect(context) as api:
        _configure(api, {"enabled": False}, as_json)


@filter_sync.command("title")
def name_filter(
    context: typer.Context,
    value_id: Annotated[str, typer.Argument(metavar="VALUE_ID")],
    title: Annotated[str, typer.Argument(help="Your server's admin can read it. '' makes it neutral again.")],
    as_json: AsJson = False,
) -> None:
    """Name a value's filter. Apps show the name in place of a folded post."""
    with connect(context) as api:
        _configure(api, {"titles": {value_id: title}}, as_json)


@filter_sync.command("status")
def filter_status(context: typer.Context, as_json: AsJson = False) -> None:
    """Show Guardian's filters, and any problem."""
    with connect(context) as api:
        show(api.call("GET", "filter-sync"), as_json, _filters)


@atom.command("new-key")
def new_key(context: typer.Context, as_json: AsJson = False) -> None:
    """Make a key that opens the feeds and nothing else. Any earlier one stops working."""
    with connect(context) as api:
        show(api.call("POST", "atom-key"), as_json, _addresses)


@atom.command("show")
def show_key(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the feeds' addresses."""
    with connect(context) as api:
        show(api.call("GET", "atom-key"), as_json, _addresses)


@atom.command("revoke")
def revoke_key(context: typer.Context) -> None:
    """End the key."""
    with connect(context) as api:
        api.call("DELETE", "atom-key")
    say("No key opens the feeds now.")


def _addresses(feeds: Data) -> str:
    if not feeds["enabled"]:
        return "There is no key. Make one with `guardian atom new-key`."
    return (
        f"Digests:      {feeds['digest_url']}\nRaised posts: {feeds['raised_url']}\n"
        "They answer while `guardian serve` runs. Digests hold your reflections and plans: use a reader that you trust."
    )


def _configure(api: Client, choice: Data, as_json: bool) -> None:
    api.call("PUT", "filter-sync", body=choice)
    api.settle()
    show(api.call("GET", "filter-sync"), as_json, _filters)


def _filters(state: Data) -> str:
    lines = [f"Filter sync is {'on' if state['enabled'] else 'off'}."]
    lines += [f"  {each['title']}: {each['posts']} attached" for each in state["filters"]]
    if until := state["waiting_until"]:
        lines.append(
            f"The rest waits until {local(until):%H:%M}, to spare your server's rate limit. "
            "`guardian serve` goes on then, as does a later `guardian sync`."
        )
    return "\n".join(filter(None, [*lines, state["problem"], state["enabled"] and state["notice"]]))
