"""A day's briefing, plan and digest, the week, and the first run."""

from datetime import timedelta

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from guardian.companion.digest.weekly import week_up_to
from guardian.web.access import App
from guardian.web.api.commitments import described
from guardian.web.api.shapes import parse_day
from guardian.web.pages.rendering import page

router = APIRouter()
_A_DAY = timedelta(days=1)
_COMING_SHOWN = 5


@router.get("/")
def today(request: Request, app: App, day: str = "today") -> Response:
    if not (app.values.all() or app.acquaintance.onboarding().done):
        return RedirectResponse("/welcome", 303)
    shown, present = parse_day(app, day), app.clock.today()
    digest = app.digests.get(shown) if shown <= present else None
    coming = app.commitments.coming() if shown == present else []
    return page(
        *(request, app, "today"),
        day=shown,
        glance=app.glancer.glance() if shown == present else None,
        saved=app.saved.all() if shown == present else [],
        attention=app.planner.attention(),
        day_before=shown - _A_DAY,
        day_after=shown + _A_DAY,
        digest=digest,
        plan=digest.plan if digest else app.planner.get(shown),
        coming=[described(app, each.commitment) for each in coming[:_COMING_SHOWN]],
        questions=app.questions.open() if shown == present else [],
        proposals=app.proposals.waiting(),
    )


@router.get("/week")
def week(request: Request, app: App, day: str = "today") -> Response:
    return page(request, app, "week", week=week_up_to(parse_day(app, day), app.digests))


@router.get("/welcome")
def welcome(request: Request, app: App) -> Response:
    return page(request, app, "welcome", questions=app.acquaintance.onboarding().questions)
