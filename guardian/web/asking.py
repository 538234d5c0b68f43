"""How a route asks a page's user before it deletes."""

import hashlib
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.responses import JSONResponse

from guardian.web.access import PAGE_HEADER

_Question = Callable[[], str | None]


class UnansweredError(Exception):
    """The page has still to ask this."""


def _asker(request: Request) -> Callable[[_Question], None]:
    def ask(question: _Question) -> None:
        asked = question() if PAGE_HEADER in request.headers else None
        if asked and request.headers.get("x-guardian-yes") != _yes_to(asked):
            raise UnansweredError(asked)

    return ask


Ask = Annotated[Callable[[_Question], None], Depends(_asker)]
"""Call it before any change. It returns once the user has agreed to these very words. A program is not asked."""


def put_question(_: Request, question: Exception) -> Response:
    return JSONResponse({"question": str(question)}, 202, {"X-Guardian-Yes": _yes_to(str(question))})


def _yes_to(question: str) -> str:
    return hashlib.sha256(ascii(question).encode()).hexdigest()
