"""The FastAPI application."""

from typing import Any

from fastapi import APIRouter, Depends, FastAPI
from fastapi.staticfiles import StaticFiles
from fastapi.telemetry import TelemetryConfig

from guardian.app import VERSION, Guardian
from guardian.web import pages
from guardian.web.access import Access, require_caller, require_reader
from guardian.web.api import (
    account,
    answers,
    beliefs,
    briefing,
    browsers,
    calendar,
    chat,
    commitments,
    days,
    facts,
    feed,
    imports,
    log,
    memory,
    outlets,
    reactions,
    reminders,
    saved,
    settings,
    speech,
    system,
    teaching,
    towns,
    upkeep,
    values,
)
from guardian.web.api.shapes import Problem
from guardian.web.asking import UnansweredError, put_question
from guardian.web.faults import FAULTS, answer_fault
from guardian.web.guard import Guard
from guardian.web.running import Running

_SUBJECTS = (
    *(system, browsers, settings, account, values, briefing, feed, reactions, answers, saved, teaching),
    *(memory, imports, chat, beliefs, days, commitments, reminders, calendar, facts, log, towns, outlets, upkeep),
    speech,
)
# FastAPI would send requests and errors to any collector that the environment names.
_NO_TELEMETRY: TelemetryConfig = {"auto_configure": False, "tracing": False, "metrics": False, "logs": False}


def create_application(guardian: Guardian | Running, access: Access, bound_to: str = "127.0.0.1") -> FastAPI:
    running = guardian if isinstance(guardian, Running) else Running(guardian)
    # FastAPI's documentation pages load their scripts from a CDN, and its schema route takes no token.
    application = FastAPI(title="Guardian", version=VERSION, openapi_url=None, telemetry=_NO_TELEMETRY)
    application.state.running, application.state.access = running, access
    application.add_middleware(Guard, running=running, access=access, bound_to=bound_to)
    for kind in FAULTS:
        application.add_exception_handler(kind, answer_fault)
    application.add_exception_handler(UnansweredError, put_question)

    @application.get("/api/v1/health")
    @application.get("/health", include_in_schema=False)
    def health() -> dict[str, str]:
        return {"status": "ok"}

    @application.get("/openapi.json", include_in_schema=False, dependencies=[Depends(require_reader)])
    def schema() -> dict[str, Any]:
        return application.openapi()

    faults: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problem}, "5XX": {"model": Problem}}
    api = APIRouter(prefix="/api/v1", dependencies=[Depends(require_caller)], responses=faults)
    for subject in _SUBJECTS:
        api.include_router(subject.router)
    application.include_router(outlets.keyed, responses=faults)
    application.include_router(calendar.keyed, responses=faults)
    application.include_router(api)
    application.include_router(pages.entrance)
    application.include_router(pages.router)
    application.mount("/static", StaticFiles(packages=[("guardian.web", "static")]))
    return application
