"""Values, and the preview of one."""

from datetime import timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import ValidationError

from connectors.errors import InputError
from guardian.limits import what_is_wrong
from guardian.web.access import App
from guardian.web.api.readings import ValueChange
from guardian.web.api.shapes import Paging
from guardian.web.api.values import described, offers
from guardian.web.pages.rendering import page
from policies.languages import language_name
from policies.shorthand import as_text
from policies.wording import DAY_NAMES, FORMS

router = APIRouter()
_SNOOZES = {"For an hour": timedelta(hours=1), "For a day": timedelta(days=1), "For a week": timedelta(weeks=1)}


@router.get("/values")
def values(request: Request, app: App) -> Response:
    stated = app.values.all()
    return page(
        *(request, app, "values"),
        values=[(described(app, value, stated), app.values.history(value.id)) for value in stated],
        overrulings=app.store.corrections.overrulings(),
        snoozes={words: app.clock.now() + span for words, span in _SNOOZES.items()},
        proposals=app.proposals.waiting(),
        outdated=app.store.values.outdated(),
        DAY_NAMES=DAY_NAMES,
        form_labels={form: words.label for form, words in FORMS.items()},
        language_name=language_name,
        as_text=as_text,
    )


@router.get("/values/catches")
def catches(request: Request, app: App) -> Response:
    return page(request, app, "catches", catches=app.feed.effects.catches(app.values.all()))


@router.get("/values/offers")
def new_readings(request: Request, app: App) -> Response:
    return page(request, app, "offers", offers=offers(app))


@router.get("/values/charts")
def charts(request: Request, app: App) -> Response:
    """Apart from their page, which would otherwise wait while two weeks of posts are counted."""
    return page(request, app, "charts", effects=app.feed.effects.by_value())


@router.get("/preview")
def preview(
    request: Request,
    app: App,
    statement: str = "",
    value_id: str = "",
    changes: Annotated[str, Query(description="Parts of the reading, as JSON")] = "{}",
    step: Literal["reading", "flips"] = "flips",
) -> Response:
    try:
        change = ValueChange.model_validate_json(changes)
    except ValidationError as error:
        raise InputError(
            cause="A part of the reading is not finished.", fix=f"Please {what_is_wrong(error.errors()[0])}."
        ) from None
    drafts = app.values.drafts(statement or None, change.of_reading, value_id or None)
    return page(
        *(request, app, "preview"),
        statement=statement or drafts[0].statement,
        value_id=value_id,
        drafts=[described(app, each) for each in drafts],
        preview=app.preview(*drafts) if step == "flips" else None,
    )


@router.get("/values/corrections")
def corrections(request: Request, app: App, paging: Paging) -> Response:
    found = paging.fetch(app.store.corrections.newest)
    posts = app.store.posts.by_ids(each.post_id or "" for each in found.items)
    return page(request, app, "corrections", page=found, authors={each.id: each.post.author for each in posts})
