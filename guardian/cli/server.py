"""Starting the server and getting into it."""

import threading
import webbrowser
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from connectors.errors import NotReadyError
from guardian.cli.browsers import browsers
from guardian.cli.client import connect
from guardian.cli.output import say
from guardian.cli.system import model_line

if TYPE_CHECKING:
    from guardian.app import Guardian

commands = typer.Typer()
commands.add_typer(browsers, name="browsers")


@commands.command()
def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8765,
    demo: Annotated[bool, typer.Option("--demo", help="A fictional timeline, kept apart from your data.")] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Print the link, and open nothing.")] = False,
    gateway_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Serve your Mastodon apps on this port, with verdicts.")
    ] = None,
) -> None:
    """Run the web app, the API and the schedule."""
    from guardian.cli.progress import showing_downloads
    from guardian.home import Home
    from guardian.web import server
    from guardian.web.access import LINK_MINUTES

    def announce(app: "Guardian", url: str, link: str) -> None:
        model = app.settings.model
        say(f"Guardian is running at {url}. Its data is in {app.home.data}. Ctrl-C stops it.")
        say(f"{model_line(model.backend, model.name)}.")
        say(f"This link signs one browser in, for {LINK_MINUTES} minutes: {link}")
        if public := app.settings.web.public_url:
            say(f"On another device, use it as: {public}{link.removeprefix(url)}")
        while_running.enter_context(showing_downloads(app.downloads.running))
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    def announce_gateway(app: "Guardian", url: str) -> None:
        public = app.settings.gateway.public_url
        say(f"The gateway is at {url}. In a Mastodon app, give {public or 'that'} as your server.")

    with suppress(KeyboardInterrupt), ExitStack() as while_running:
        server.serve(Home.locate(demo=demo or context.obj), host, port, announce, gateway_port, announce_gateway)


@commands.command("open")
def open_browser(
    context: typer.Context,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print a link, at web.public_url, for another device.")
    ] = False,
) -> None:
    """Sign a browser in to the running server."""
    from guardian.home import Home

    # The server may have been switched to the demo, or away from it.
    homes = [Home.locate(demo=demo) for demo in (context.obj, not context.obj)]
    served = [(home, url) for home in homes if home.data.is_dir() and (url := home.running_server())]
    if not served:
        raise NotReadyError(cause="Guardian is not running.", fix="Start it with `guardian serve`.")
    home, url = served[0]
    context.obj = home.demo
    with connect(context) as api:
        link = api.call("POST", "browser-links")
    say(link["url"] if no_browser else url + link["path"])
    if not no_browser:
        webbrowser.open(url + link["path"])


@commands.command()
def token() -> None:
    """Print the API token."""
    from guardian.home import Home

    say(Home.locate().api_token())
