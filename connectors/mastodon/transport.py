"""A session of `requests` in which every answer has a deadline and a largest size."""

import threading
import time
from concurrent.futures import Future
from io import BytesIO
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from connectors.errors import UnavailableError

ANSWER_SECONDS = 20
ANSWER_BYTES = 16 * 2**20
_PIECE_BYTES = 2**16


class TooSlowError(UnavailableError):
    def __init__(self, server: str) -> None:
        super().__init__(
            cause=f"{server} took more than {ANSWER_SECONDS} seconds over one answer.",
            fix="Nothing is lost: check your connection, or try again when the server is less busy.",
        )


class TooLargeError(UnavailableError):
    def __init__(self, server: str) -> None:
        super().__init__(
            cause=f"{server} sent an answer of more than {ANSWER_BYTES // 2**20} MB, which Guardian did not read.",
            fix="Nothing is lost: try again later, and tell the server's admin if it goes on.",
        )


class BoundedSession(requests.Session):
    """Keeps the last answer, and gives its caller the status and headers alone.

    Mastodon.py would turn the body into its own types, which alters odd values and takes 7 ms for each status.
    """

    answer: requests.Response

    def __init__(self, server: str, seconds: float | None = None, most_bytes: int | None = None) -> None:
        super().__init__()
        self.auth = lambda request: request  # Or a password from ~/.netrc is sent.
        self.max_redirects = 5
        self.headers["User-Agent"] = "Guardian"
        for scheme in ("http://", "https://"):
            self.mount(scheme, _BoundedAdapter(server, seconds or ANSWER_SECONDS, most_bytes or ANSWER_BYTES))

    def request(self, *args: Any, **options: Any) -> requests.Response:
        self.answer = super().request(*args, **options)
        outline = requests.Response()
        outline.status_code, outline.raw = self.answer.status_code, BytesIO(b"{}")
        outline.headers.update({name: value for name, value in self.answer.headers.items() if name.lower() != "link"})
        return outline


class _BoundedAdapter(HTTPAdapter):
    def __init__(self, server: str, seconds: float, most_bytes: int) -> None:
        # Some servers close a kept connection just as it is used again. Each of Guardian's calls can be repeated.
        super().__init__(max_retries=Retry(total=1, allowed_methods=None, respect_retry_after_header=False))
        self._server, self._seconds, self._most_bytes = server, seconds, most_bytes

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        """In a thread, because a socket's timeout starts afresh with every byte."""
        outcome: Future[requests.Response] = Future()
        deadline = time.monotonic() + self._seconds
        options["timeout"] = self._seconds

        def fetch() -> None:
            try:
                outcome.set_result(self._read(HTTPAdapter.send(self, request, *args, **options), deadline))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=fetch, name="guardian-request", daemon=True).start()
        try:
            return outcome.result(self._seconds)
        except TimeoutError:
            raise TooSlowError(self._server) from None

    def _read(self, response: requests.Response, deadline: float) -> requests.Response:
        body = BytesIO()
        with response:
            while piece := response.raw.read1(_PIECE_BYTES, decode_content=True):
                body.write(piece)
                if body.tell() > self._most_bytes:
                    raise TooLargeError(self._server)
                if time.monotonic() > deadline:
                    raise TimeoutError
        body.seek(0)
        response.raw = body
        return response
