"""How a fault becomes an answer: for a program, for a form, or as a page."""

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from connectors.errors import GuardianError, InputError, NotFoundError, NotReadyError, RateLimitedError, told_in
from connectors.text import printable
from guardian.limits import FieldError, what_is_wrong
from guardian.web import pages
from guardian.web.access import is_page
from guardian.web.api.shapes import A_BUG
from guardian.web.wording import in_page_words

FAULTS = (GuardianError, RequestValidationError, HTTPException, Exception)
_STATUS_OF = {InputError: 422, NotFoundError: 404, NotReadyError: 409, RateLimitedError: 429}
_NO_PAGE = "Guardian has no page at this address."
_ODD_ADDRESS = "Guardian cannot read a part of this page's address. Go back, and follow the link again."
_GONE = "That is no longer here. It may have been removed meanwhile."
_NOT_JSON = "The body is not a JSON object. Send one in UTF-8, with `Content-Type: application/json`."


def answer_fault(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = _first_fault(error)
    elif isinstance(error, RateLimitedError):
        error = told_in(request.app.state.running.app.clock.zone, error)
    status, detail, headers = 500, A_BUG, None
    if isinstance(error, GuardianError):
        status, detail = next((code for kind, code in _STATUS_OF.items() if isinstance(error, kind)), 503), str(error)
    elif isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
        if isinstance(error.__cause__, ValueError | RecursionError):  # FastAPI could not parse the body.
            detail = _NOT_JSON
    detail = printable(detail)
    if not request.url.path.startswith("/api/"):
        door = request.app.state.access
        app = request.app.state.running.app if door.knows(request) else None
        if app is None and door.awaits_key(request):
            return pages.opening_page(request, door.cookie_name(request))
        return pages.fault_page(request, app, status, _for_page(error, detail))
    if not is_page(request):
        return JSONResponse({"detail": detail}, status, headers)
    if isinstance(error, FieldError):
        advice = printable(f"{error.advice[:1].upper()}{error.advice[1:]}.")
        return JSONResponse({"detail": in_page_words(advice), "field": printable(error.field)}, status)
    return JSONResponse({"detail": _for_page(error, detail)}, status, headers)


def _first_fault(error: RequestValidationError) -> Exception:
    """What was sent is never repeated: it may be a token."""
    fault = error.errors()[0]
    field = ".".join(map(str, fault["loc"][1:]))
    if not field and fault["type"] == "value_error":
        return InputError(cause=f"That does not fit: {what_is_wrong(fault)}.", fix="Correct it and try again.")
    if not field or fault["type"] == "json_invalid":
        return HTTPException(422, _NOT_JSON)
    return FieldError(field, what_is_wrong(fault))


def _for_page(error: Exception, detail: str) -> str:
    if isinstance(error, HTTPException):  # Only a command can let a browser in, so that one stays.
        return _NO_PAGE if detail == "Not Found" else detail
    if isinstance(error, NotFoundError) and "`guardian " in detail:  # It speaks of ids, which no page shows.
        return _GONE
    return _ODD_ADDRESS if isinstance(error, FieldError) else in_page_words(detail)
