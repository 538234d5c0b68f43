"""Starting the server and getting into it."""

import threading
import webbrowser
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from connectors.errors import NotReadyError
from guardian.cli.client import connect
from guardian.cli.output import say

if TYPE_CHECKING:
    from guardian.app import Guardian

commands = typer.Typer()


@commands.command()
def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8765,
    demo: Annotated[bool, typer.Option("--demo", help="A fictional timeline, kept apart from your data.")] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Print the link, and open nothing.")] = False,
) -> None:
    """Run the web app, the API and the schedule."""
    from guardian.cli.progress import showing_downloads
    from guardian.home import Home
    from guardian.web import server

    def announce(app: "Guardian", url: str, link: str) -> None:
        model = app.settings.model
        say(f"Guardian is running at {url}. Its data is in {app.home.data}. Ctrl-C stops it.")
        say("Language model: none." if model.backend == "none" else f"Language model: {model.name} ({model.backend}).")
        if model.backend == "embedded":
            say("Ollama replies several times faster. To switch, set model.backend and model.name in config.toml.")
        say(f"This link signs one browser in: {link}")
        while_running.enter_context(showing_downloads(app.downloads))
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    with suppress(KeyboardInterrupt), ExitStack() as while_running:
        server.serve(Home.locate(demo=demo or context.obj), host, port, announce)


@commands.command("open")
def open_browser(context: typer.Context) -> None:
    """Sign a browser in to the running server."""
    from guardian.home import Home

    home = Home.locate(demo=context.obj)
    home.create()
    url = home.running_server()
    if url is None:
        raise NotReadyError(
            cause="Guardian is not running.",
            fix="Start it with `guardian serve`. For the demo, use `guardian --demo open`.",
        )
    with connect(context) as api:
        link = url + api.call("POST", "browser-links")["path"]
    say(link)
    webbrowser.open(link)


@commands.command()
def token() -> None:
    """Print the API token."""
    from guardian.home import Home

    say(Home.locate().api_token())
