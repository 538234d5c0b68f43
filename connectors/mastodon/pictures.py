"""Fetches a picture from the user's server or its media hosts, with no token and no cookie."""

import time
from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import urljoin

import requests
import urllib3

from connectors.mastodon.transport import BoundedSession, TooLargeError, TooSlowError
from connectors.post import PictureFault

PICTURE_SECONDS = 10
PICTURE_BYTES = 8 * 2**20
_REDIRECTS = 3


class PictureError(Exception):
    """It costs one picture, and is told beside that picture's post."""

    def __init__(self, fault: PictureFault) -> None:
        super().__init__(fault)
        self.fault = fault


def origin_among(url: str, origins: Sequence[str]) -> str | None:
    return next((origin for origin in origins if url.startswith(f"{origin}/")), None)


def fetch_picture(url: str, origins: Sequence[str]) -> bytes:
    """A redirect is followed only to one of the `origins`."""
    deadline = time.monotonic() + PICTURE_SECONDS
    for _ in range(1 + _REDIRECTS):
        if not origin_among(url, origins):
            raise PictureError("elsewhere")
        try:
            with BoundedSession(url, max(deadline - time.monotonic(), 0.01), PICTURE_BYTES) as session:
                session.get(url, allow_redirects=False)
            answer = session.answer
            if not answer.is_redirect:
                return _body_of(answer)
            url = urljoin(url, answer.headers["location"])
        except TooLargeError:
            raise PictureError("too_large") from None
        except (TooSlowError, OSError, urllib3.exceptions.HTTPError):
            raise PictureError("unreachable") from None
        except ValueError:
            break
    raise PictureError("refused")


def _body_of(answer: requests.Response) -> bytes:
    if answer.status_code != HTTPStatus.OK:
        raise PictureError("refused")
    return answer.content
