"""Chat, and the changes that it proposes."""

from contextlib import suppress
from typing import Annotated

import typer

from connectors.errors import GuardianError
from guardian.cli.client import Client, connect
from guardian.cli.feed import post_lines
from guardian.cli.memory import memory_line
from guardian.cli.output import AsJson, Data, Limit, ask, listing, marked, program, say, show, warn

commands = typer.Typer()
actions = typer.Typer(help="Changes that you asked for in chat.", no_args_is_help=True)
commands.add_typer(actions, name="actions")

_DOOMED_SHOWN = 20
ActionId = Annotated[str, typer.Argument(metavar="ID")]


@commands.command()
def chat(
    context: typer.Context, message: Annotated[str | None, typer.Argument()] = None, as_json: AsJson = False
) -> None:
    """Send one message, or talk at a prompt."""
    with connect(context) as api:
        if message is not None:
            _reply(api, message, as_json)
            return
        warn("You are talking to an AI. Ctrl-D ends the conversation.")
        if not api.call("GET", "onboarding")["done"]:
            warn("New here? `guardian meet` asks four short questions to get to know you.")
        with suppress(typer.Abort):
            while True:
                try:
                    _reply(api, ask("You"), as_json)
                except GuardianError as error:
                    warn(str(error))


@actions.command("list")
def list_actions(context: typer.Context, limit: Limit = 20, as_json: AsJson = False) -> None:
    """Show them, newest first."""
    with connect(context) as api:
        show(api.call("GET", "actions", limit=limit), as_json, listing(_action, "You have asked for no change."))


@actions.command()
def confirm(context: typer.Context, action_id: ActionId, as_json: AsJson = False) -> None:
    """Carry one out. So does “yes” in chat."""
    with connect(context) as api:
        show(api.call("POST", "actions", action_id, "confirm"), as_json, _action)


@actions.command()
def undo(context: typer.Context, action_id: ActionId, as_json: AsJson = False) -> None:
    """Take one back."""
    with connect(context) as api:
        show(api.call("POST", "actions", action_id, "undo"), as_json, _action)


def _reply(api: Client, message: str, as_json: bool) -> None:
    if as_json:
        show(api.call("POST", "chat", body={"message": message}), as_json, str)
        return
    begun, done = False, None
    try:
        for name, data in api.events("chat", {"message": message}):
            if name == "piece":
                say(data["text"] if begun else marked(data), end="")
            begun, done = True, data
    finally:
        if begun:
            say()
    if done:
        _show_extras(api, done)


def _show_extras(api: Client, done: Data) -> None:
    for post in done["posts"]:
        say(post_lines(post))
    for memory_id in done["memories"]:
        warn(f"  Remembered: {memory_line(api.call('GET', 'memories', memory_id))}")
    if done["proposal"]:
        warn(f"  To accept it: {program()} proposals accept {done['proposal']['id']}")
    if done["action"] and done["action"]["state"] == "proposed":
        doomed = done["action"]["memories"]
        for memory in doomed[:_DOOMED_SHOWN]:
            warn(f"  To forget: {memory_line(memory)}")
        if more := len(doomed[_DOOMED_SHOWN:]):
            warn(f"  And {more} more. `{program()} actions list --json` has them all.")
        warn("  Answer yes or no.")


def _action(action: Data) -> str:
    return f"{action['id']}  {action['state']}  {marked(action['description'])}"
