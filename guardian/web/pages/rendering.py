"""Turns a template into a response, with what every page needs."""

import re
from datetime import date, datetime
from functools import partial

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from guardian.app import Guardian
from guardian.clock import Clock
from guardian.companion.commitments.wording import day_in_words, lead_in_words
from guardian.companion.drift import is_a_question_of_drift
from guardian.feed.briefing import glance
from guardian.feed.briefing.following import sentence_for, value_on
from guardian.feed.offered import cursor_of
from guardian.feed.values import is_judging
from guardian.limits import MAX_SOUND_SECONDS
from guardian.models.ocr import READ_BY_AI
from guardian.models.vision import PICTURE_EMBEDDER_SIZE
from guardian.web.guard import CONTENT_POLICY
from guardian.web.pages.pictures import Pictures
from guardian.web.wording import SETTING_LABELS, in_page_words, labelled
from policies.disclosure import FIXED_TEXT
from policies.wording import DONE, STAGES, meaning_of
from policies.words import counted

_NEAR_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}

_templates = Environment(
    loader=PackageLoader("guardian.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(DONE=DONE, FIXED_TEXT=FIXED_TEXT, STAGES=STAGES, SETTING_LABELS=SETTING_LABELS)
_templates.globals.update(day_in_words=day_in_words, lead_in_words=lead_in_words, MAX_SOUND_SECONDS=MAX_SOUND_SECONDS)
_templates.globals.update(
    brief=glance, counted=counted, cursor_of=cursor_of, sentence_for=sentence_for, value_on=value_on
)
_templates.globals.update(PICTURE_EMBEDDER_SIZE=PICTURE_EMBEDDER_SIZE, READ_BY_AI=READ_BY_AI)
_templates.tests["a_question_of_drift"] = is_a_question_of_drift
_templates.filters["verbatim"] = lambda text: Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))
_templates.filters["with_code"] = lambda text: _templates.filters["verbatim"](in_page_words(text))
_templates.filters["labelled"] = labelled
_templates.filters["host"] = lambda url: url.partition("//")[2].split("/")[0].rpartition("@")[2].removeprefix("www.")


def page(request: Request, app: Guardian, name: str, /, **shown: object) -> Response:
    status, pictures, clock = app.status(), Pictures.allowed_by(app), app.clock
    common = _notices(app, status.problems) | {
        "status": status,
        "stated": app.values.all(),
        "judging": is_judging(app.store),
        "pictures": pictures,
        "server": status.account.server if status.account and not status.demo else None,
        "reactions": () if app.accounts.may("reactions") is False else ("boost", "favourite", "bookmark"),
        "reminders": app.reminders.due(),
        "zone": clock.zone.key,
        "now": clock.now(),
        "today": clock.today(),
        "local": clock.local,
        "when": partial(_when, clock),
        "day_name": partial(_day_name, clock),
        "meaning_of": partial(meaning_of, zone=clock.zone),
        "aftermath": lambda correction_id: app.corrections.aftermath(correction_id),
    }
    policy = " ".join([CONTENT_POLICY, *pictures.origins])
    return HTMLResponse(_draw(request, name, common | shown), headers={"Content-Security-Policy": policy})


def fault_page(request: Request, app: Guardian | None, status: int, detail: str) -> Response:
    """It reads nothing from the record, which may be what failed. A stranger has no `app`, and is told no more."""
    frame = _notices(app, []) if app else {"bare": True, "notices": None}
    return HTMLResponse(_draw(request, "fault", frame | {"detail": detail, "code": status}), status)


def opening_page(request: Request, session: str, key: str | None = None) -> Response:
    """It tells nothing, not even whose pictures may load: its script narrows that to what the real page allows."""
    policy = {"Content-Security-Policy": f"{CONTENT_POLICY} http: https:"}
    return HTMLResponse(_draw(request, "opening", {"session": session, "key": key}), headers=policy)


def _notices(app: Guardian, problems: list[str]) -> dict[str, object]:
    return {"notices": {"demo": app.home.demo, "remote_model": app.settings.model.allow_remote, "problems": problems}}


def _draw(request: Request, name: str, shown: dict[str, object]) -> str:
    return _templates.get_template(f"{name}.html").render(shown, request=request)


def _when(clock: Clock, moment: datetime) -> str:
    local, today = clock.local(moment), clock.today()
    year = "" if local.year == today.year else f" {local.year}"
    return f"{local:%H:%M}" if local.date() == today else f"{local.day} {local:%b}{year}, {local:%H:%M}"


def _day_name(clock: Clock, day: date) -> str:
    year = "" if day.year == clock.today().year else f" {day.year}"
    return _NEAR_DAYS.get((day - clock.today()).days, f"{day:%A} {day.day} {day:%B}{year}")
