"""All the commitments, and the reminders that are due."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from guardian.web.access import App
from guardian.web.api.commitments import list_commitments
from guardian.web.api.shapes import Paging
from guardian.web.pages.rendering import page

router = APIRouter()


@router.get("/commitments")
def commitments(request: Request, app: App, paging: Paging, show: Literal["coming", "all"] = "coming") -> Response:
    return page(request, app, "commitments", page=list_commitments(app, paging, show), show=show)


@router.get("/reminders")
def reminders(request: Request, app: App) -> Response:
    """Every page takes its banner from this one, which is quick to draw."""
    return page(request, app, "reminders")
