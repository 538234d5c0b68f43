"""Reaches the API: that of `guardian serve` if it is running, so that no model loads twice, else a brief one."""

import json
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import quote

import typer

from connectors.errors import GuardianError, UnavailableError
from connectors.text import printable
from guardian.cli.output import Data, ask, warn

if TYPE_CHECKING:
    import httpx

_YES = "X-Guardian-Yes"


class _RefusedError(GuardianError):
    def __init__(self, detail: str) -> None:
        Exception.__init__(self, detail)  # It holds the cause and the fix already.


class Client:
    def __init__(self, http: "httpx.Client", start_working: Callable[[], None] | None) -> None:
        self._http, self._start_working = http, start_working and cache(start_working)

    def call(self, method: str, *path: str, body: Data | None = None, **query: Any) -> Data:
        response = self._request(method, path, body, query)
        return response.json() if response.content else {}

    def text(self, *path: str, **query: Any) -> str:
        """For an answer that is not JSON."""
        return self._request("GET", path, None, query).text

    def upload(self, path: str, files: list[tuple[str, bytes | IO[bytes]]], **query: Any) -> Data:
        headers = {"Content-Type": f"multipart/form-data; boundary={secrets.token_hex(16)}"}
        given = {name: value for name, value in query.items() if value is not None}
        response = self._http.post(path, params=given, files=[("files", each) for each in files], headers=headers)
        _raise_for(response)
        return dict(response.json())

    def send(self, path: str, content: bytes, kind: str) -> Data:
        """For a file that is the whole body."""
        response = self._http.post(path, content=content, headers={"Content-Type": kind})
        _raise_for(response)
        return dict(response.json())

    def events(self, path: str, body: Data) -> Iterator[tuple[str, Data]]:
        with self._http.stream(
            "POST", path, content=_encoded(body), headers={"Accept": "text/event-stream"}
        ) as response:
            _raise_for(response)
            name = ""
            for line in response.iter_lines():
                field, _, value = line.partition(": ")
                if field == "event":
                    name = value
                elif field == "data" and name == "error":
                    raise _RefusedError(json.loads(value)["detail"])
                elif field == "data":
                    yield name, json.loads(value)

    def fetch_model(self, *path: str) -> None:
        """Says how large a model is, and then downloads it, unless it is here."""
        from guardian.cli.progress import showing_downloads
        from guardian.models.downloads import Download

        def running() -> list[Download]:
            with suppress(Exception):  # The download's own request says what went wrong.
                return [Download(**each) for each in self.call("GET", "status")["downloads"]]
            return []

        if notice := self.call("GET", *path)["notice"]:
            warn(notice)
            # A brief server's downloads are shown already.
            with nullcontext() if self._start_working else showing_downloads(running):
                self.call("PUT", *path)

    def start_working(self) -> bool:
        """Starts on the queued work, unless a server is there to do it. Gives whether it did."""
        if self._start_working:
            self._start_working()
        return self._start_working is not None

    def settle(self) -> None:
        """With no server to do the queued work later, does it now."""
        if self._start_working and self.call("GET", "status")["pending"]:
            warn("Judging and indexing what is new. Ctrl-C stops, and nothing is lost.")
            self._start_working()
            while (status := self.call("GET", "status"))["pending"] and not status["stalled"]:
                time.sleep(0.2)
            for problem in status["problems"] if status["stalled"] else ():
                warn(problem)

    def _request(self, method: str, path: tuple[str, ...], body: Data | None, query: Data) -> "httpx.Response":
        """At a terminal, a route that would delete something says how much, and waits for a yes."""
        given = {name: printable(str(value)) for name, value in query.items() if value is not None}
        agreed = {_YES: ""} if is_at_a_terminal() else {}
        while True:
            response = self._http.request(method, _joined(path), params=given, content=_encoded(body), headers=agreed)
            _raise_for(response)
            if _YES not in response.headers:
                return response
            agree(response.json()["question"])
            agreed = {_YES: response.headers[_YES]}


def is_at_a_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def agree(question: str) -> None:
    """Raises unless the user says yes."""
    if ask(f"{question} (y/n)").lower() not in ("y", "yes"):
        raise _RefusedError("Nothing was changed.")


@contextmanager
def connect(context: typer.Context) -> Iterator[Client]:
    from guardian.home import Home

    home = Home.locate(demo=context.obj)
    headers = {"Authorization": f"Bearer {home.api_token()}", "X-Guardian-Demo": str(home.demo)}
    if url := home.running_server():
        with _client(url, headers, None) as client:
            yield client
        return

    from guardian.app import Guardian
    from guardian.cli.progress import showing_downloads
    from guardian.web.server import serving_briefly

    app = Guardian.open(home)
    with (
        serving_briefly(app) as url,
        showing_downloads(app.downloads.running),
        _client(url, headers, app.worker.start) as client,
    ):
        yield client


@contextmanager
def _client(url: str, headers: dict[str, str], start_working: Callable[[], None] | None) -> Iterator[Client]:
    import httpx

    headers = headers | {"Content-Type": "application/json"}
    try:
        with httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=None, trust_env=False) as http:
            yield Client(http, start_working)
    except httpx.TransportError:
        raise UnavailableError(cause=f"Guardian at {url} stopped answering.", fix="Run the command again.") from None


def _joined(path: tuple[str, ...]) -> str:
    """An id that is empty or holds a slash or dots still names one thing, which then does not exist."""
    return "/".join(quote(part.replace("/", "-").replace(".", "-") or "-", safe="", errors="replace") for part in path)


def _encoded(body: Data | None) -> str | None:
    return None if body is None else json.dumps(body)


def _raise_for(response: "httpx.Response") -> None:
    if response.is_error:
        raise _RefusedError(json.loads(response.read())["detail"])
