"""Settings, a subject to a page. Only the model's and the health page ask another server anything."""

from fastapi import APIRouter, Request, Response

from guardian.app import Guardian
from guardian.limits import MAX_CALENDAR_BYTES
from guardian.settings import overridden
from guardian.upkeep import doctor
from guardian.upkeep.restore import question_before_restoring
from guardian.web.access import App, Door
from guardian.web.api.browsers import signed_in_browsers
from guardian.web.api.calendar import get_calendar_key
from guardian.web.api.outlets import get_atom_key
from guardian.web.api.settings import in_force
from guardian.web.pages.rendering import page
from guardian.web.sessions import UNUSED_FOR

router = APIRouter(prefix="/settings")


def _settings_page(request: Request, app: Guardian, name: str, **shown: object) -> Response:
    settings = app.settings.model_dump(mode="json")
    return page(request, app, f"settings/{name}", settings=settings, overridden=overridden(), **shown)


@router.get("")
def overview(request: Request, app: App) -> Response:
    return _settings_page(request, app, "overview", sources=app.sources.all(), file=app.home.config)


@router.get("/account")
def account(request: Request, app: App) -> Response:
    return _settings_page(request, app, "account", sources=app.sources.all())


@router.get("/feed")
def feed(request: Request, app: App) -> Response:
    return _settings_page(request, app, "feed")


@router.get("/companion")
def companion(request: Request, app: App) -> Response:
    return _settings_page(request, app, "companion", models=in_force(app).ollama_models, persona=app.persona.read())


@router.get("/reminders")
def reminders(request: Request, app: App) -> Response:
    shown = {"calendar": get_calendar_key(app, request), "imported": app.calendar_imports.count()}
    return _settings_page(request, app, "reminders", most_mebibytes=MAX_CALENDAR_BYTES // 2**20, **shown)


@router.get("/apps")
def apps(request: Request, app: App, door: Door) -> Response:
    outlets = {"filters": app.filter_sync.state(), "atom": get_atom_key(app, request)}
    browsers = signed_in_browsers(door, request)
    return _settings_page(request, app, "apps", browsers=browsers, unused_for=UNUSED_FOR, **outlets)


@router.get("/data")
def data(request: Request, app: App) -> Response:
    return _settings_page(request, app, "data", folder=app.home.data, question=question_before_restoring(app.store))


@router.get("/health")
def health(request: Request, app: App) -> Response:
    return _settings_page(request, app, "health", report=doctor.examine(app.home, app))
