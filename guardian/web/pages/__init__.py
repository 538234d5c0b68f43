"""Server-rendered pages. They only read: every change goes through the API, by the scripts in `static/js`."""

from fastapi import APIRouter, Depends

from guardian.web.access import require_reader
from guardian.web.pages import briefing, commitments, companion, feed, settings, signing_in, today, town, values
from guardian.web.pages.rendering import fault_page, opening_page
from guardian.web.pages.signing_in import entrance

__all__ = ["entrance", "fault_page", "opening_page", "router"]

router = APIRouter(include_in_schema=False, dependencies=[Depends(require_reader)])
for _subject in (signing_in, today, briefing, commitments, feed, values, companion, town, settings):
    router.include_router(_subject.router)
