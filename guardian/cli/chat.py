"""Chat, and the changes that it proposes."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from connectors.errors import GuardianError, InputError
from guardian.cli.client import Client, agree, connect, is_at_a_terminal
from guardian.cli.feed import post_lines
from guardian.cli.memory import memory_line
from guardian.cli.output import AsJson, Data, Limit, ask, listing, marked, program, say, show, warn
from guardian.limits import MAX_SOUND_BYTES

commands = typer.Typer()
actions = typer.Typer(help="Changes that you asked for in chat.", no_args_is_help=True)
commands.add_typer(actions, name="actions")

_DOOMED_SHOWN = 20
ActionId = Annotated[str, typer.Argument(metavar="ID")]


@commands.command()
def chat(
    context: typer.Context,
    message: Annotated[str | None, typer.Argument()] = None,
    audio: Annotated[Path | None, typer.Option(metavar="FILE", help="A recording to write down and send.")] = None,
    as_json: AsJson = False,
) -> None:
    """Send one message, typed or spoken, or talk at a prompt."""
    if audio and message is not None:
        raise typer.BadParameter("Give a message or a recording, not both.", param_hint="--audio")
    recording = _recording_in(audio) if audio else None
    with connect(context) as api:
        if recording is not None:
            message = _written_down(api, recording)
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


def _recording_in(path: Path) -> bytes:
    """One that is unfit is refused before any model is downloaded."""
    from guardian.speech.recordings import decoded

    try:
        with path.open("rb") as file:
            recording = file.read(MAX_SOUND_BYTES + 1)
    except OSError as error:
        raise InputError(cause=f"{path} cannot be read: {error.strerror}.", fix="Check the path.") from None
    if len(recording) > MAX_SOUND_BYTES:
        raise InputError(
            cause=f"{path} is over the limit of {MAX_SOUND_BYTES // 2**20} MiB.", fix="Shorten it, or send it in parts."
        )
    decoded(recording)
    return recording


def _written_down(api: Client, recording: bytes) -> str:
    api.fetch_model("speech-models", "hearing")
    text: str = api.send("transcriptions", recording, "application/octet-stream")["text"]
    if not text:
        raise InputError(cause="No speech was heard in that recording.", fix="Check it, or type the message.")
    warn(f"Written down by an AI: {text}")
    if is_at_a_terminal():
        agree("Send it?")
    return text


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
