"""The calendar feed, and importing a calendar."""

from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from guardian.companion.calendar.importing import CalendarImport
from guardian.limits import refuse_long_calendar
from guardian.outlets.keys import FeedKey
from guardian.web.access import App, Door
from guardian.web.api.outlets import site_of
from guardian.web.asking import Ask
from policies.words import counted

_FILE: dict[str, Any] = {"requestBody": {"content": {"text/calendar": {"schema": {"type": "string"}}}}}


def _require_key(request: Request, app: App, door: Door, key: str = "") -> None:
    if not (FeedKey(app.home, "calendar").opens(key) or door.knows(request)):
        raise HTTPException(
            401,
            "The calendar's key is missing, wrong or revoked. `guardian calendar link` gives the address.",
            {"WWW-Authenticate": "Bearer"},
        )


router = APIRouter(tags=["calendar"])
keyed = APIRouter(prefix="/api/v1", tags=["calendar"], dependencies=[Depends(_require_key)])
"""What a calendar app opens with the calendar's key."""


class Calendar(Response):
    media_type = "text/calendar"


class CalendarAddress(BaseModel):
    enabled: bool
    url: str | None = None


class ImportedEvents(BaseModel):
    count: int


@keyed.get("/calendar.ics", response_class=Calendar)
def read_calendar_feed(app: App, imported: bool = True) -> Calendar:
    return Calendar(app.calendar.feed(imported=imported))


@router.get("/calendar-key")
def get_calendar_key(app: App, request: Request) -> CalendarAddress:
    key = FeedKey(app.home, "calendar").current()
    return CalendarAddress(enabled=bool(key), url=key and f"{site_of(app, request)}/api/v1/calendar.ics?key={key}")


@router.post("/calendar-key")
def renew_calendar_key(app: App, request: Request) -> CalendarAddress:
    """Any earlier key stops working."""
    FeedKey(app.home, "calendar").renew()
    return get_calendar_key(app, request)


@router.delete("/calendar-key", status_code=204)
def revoke_calendar_key(app: App) -> None:
    FeedKey(app.home, "calendar").revoke()


@router.post("/calendar-imports", openapi_extra=_FILE)
async def import_calendar(app: App, request: Request) -> CalendarImport:
    """The body is an iCalendar file, or a zip of them. An event that was imported before is updated."""
    refuse_long_calendar(int(request.headers.get("content-length", 0)))
    return await run_in_threadpool(app.calendar_imports.take, await request.body())


@router.get("/calendar-imports")
def count_imported(app: App) -> ImportedEvents:
    return ImportedEvents(count=app.calendar_imports.count())


@router.delete("/calendar-imports", status_code=204)
def remove_imported(app: App, ask: Ask) -> None:
    """All of them, with what Guardian wrote that repeats one."""

    def question() -> str | None:
        count, loss = app.calendar_imports.count(), app.memory.loss_by(app.calendar_imports.remove_all).in_words
        return f"Remove {counted(count, 'imported event')}?{loss and f' That also deletes {loss}.'}" if count else None

    ask(question)
    app.calendar_imports.remove_all()
