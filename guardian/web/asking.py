"""How a route asks the user before it deletes."""

import hashlib
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.responses import JSONResponse

from guardian.web.access import is_page

_YES = "x-guardian-yes"
_Question = Callable[[], str | None]


class UnansweredError(Exception):
    """The caller has still to ask this."""


def _asker(request: Request) -> Callable[[_Question], None]:
    def ask(question: _Question) -> None:
        can_answer = is_page(request) or _YES in request.headers
        asked = question() if can_answer else None
        if asked and request.headers.get(_YES) != _yes_to(asked):
            raise UnansweredError(asked)

    return ask


Ask = Annotated[Callable[[_Question], None], Depends(_asker)]
"""Call it before any change. It returns once the user has agreed to these very words.

A program is asked only if it sends the header for a yes, which may be empty.
"""


def put_question(_: Request, question: Exception) -> Response:
    return JSONResponse({"question": str(question)}, 202, {_YES: _yes_to(str(question))})


def _yes_to(question: str) -> str:
    return hashlib.sha256(ascii(question).encode()).hexdigest()
