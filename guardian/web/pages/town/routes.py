"""The addresses of the Town page, and of the parts that its scripts redraw."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from connectors.errors import GuardianError, NotFoundError
from guardian.app import Guardian
from guardian.town.folder import TownFolder
from guardian.town.hours import in_words
from guardian.town.scenario import MAX_DAYS, MAX_RESIDENTS
from guardian.town.scenario_file import SHIPPED, read_scenario, shipped_text
from guardian.town.towns import Towns
from guardian.town.view import TownSummary, run_of, summary_of, town_of
from guardian.town.visits import MAX_VISIT_LENGTH
from guardian.web.access import App
from guardian.web.api.shapes import Listing, Paging, ShortText
from guardian.web.api.towns import AllTowns, OneTown, list_town_outputs, towns_of
from guardian.web.pages.rendering import page
from guardian.web.pages.town.charts import days_across, spread_line
from guardian.web.pages.town.film import film_of
from guardian.web.pages.town.map import map_of
from guardian.web.pages.town.moment import Moment, opening_minute

router = APIRouter(prefix="/town")


@dataclass(frozen=True)
class _View:
    run: Annotated[int, Query(ge=0)] = 0
    minute: Annotated[int | None, Query(ge=0)] = None
    show: Literal["now", "talks", "posts", "news", "resident"] = "now"
    resident: Annotated[int, Query(ge=0)] = 0
    whole: bool = False
    """A long list is otherwise cut to its newest."""
    said: ShortText = ""
    """The log's entry with the answer just given. Guardian's own fixed words are kept nowhere else."""


View = Annotated[_View, Depends()]


@router.get("")
def latest(towns: AllTowns) -> Response:
    found = [each for each in _summaries(towns).values() if isinstance(each, TownSummary)]
    chosen = min(found, key=lambda each: each.state != "running", default=None)
    return RedirectResponse(f"/town/{chosen.id if chosen else 'all'}", 303)


@router.get("/all")
def every_town(request: Request, app: App, towns: AllTowns) -> Response:
    return _page(request, app, "all", towns=_summaries(towns))


@router.get("/new")
def new_town(request: Request, app: App, rehearse: bool = False) -> Response:
    scenarios = {name: read_scenario(shipped_text(name)) for name in SHIPPED}
    return _page(request, app, "new", rehearse=rehearse, scenarios=scenarios, MAX_RESIDENTS=MAX_RESIDENTS)


@router.get("/{town_id}")
def watch(request: Request, app: App, towns: AllTowns, town: OneTown, view: View) -> Response:
    run, summary = run_of(town, towns, view.run), summary_of(town, towns)
    moment = Moment(run, opening_minute(run.chronicle, summary.state) if view.minute is None else view.minute)
    drawn = map_of(run.chronicle.scenario)
    shown = {"map": drawn, "film": film_of(moment, drawn), "runs": town.study().beginnings()}
    return _page(request, app, "watch", town=summary, **shown, **_panel(town, moment, view))


@router.get("/{town_id}/panel")
def panel(request: Request, app: App, towns: AllTowns, town: OneTown, view: View) -> Response:
    moment = Moment(run_of(town, towns, view.run), view.minute or 0)
    return _page(request, app, "panel", town=summary_of(town, towns), **_panel(town, moment, view))


@router.get("/{town_id}/progress")
def progress(request: Request, app: App, towns: AllTowns, town: OneTown) -> Response:
    return _page(request, app, "progress", town=summary_of(town, towns))


@router.get("/{town_id}/report")
def report(request: Request, app: App, towns: AllTowns, town: OneTown) -> Response:
    shown = {"lived_to": [each.minute for each in town.chronicles()], "scenario": town.study().scenario}
    return _page(
        request, app, "report", town=town_of(town, towns), spread_line=spread_line, days_across=days_across, **shown
    )


@router.get("/{town_id}/log")
def log(request: Request, app: App, towns: AllTowns, town: OneTown, paging: Paging) -> Response:
    return _page(request, app, "log", town=summary_of(town, towns), page=list_town_outputs(town, paging), one=False)


@router.get("/{town_id}/log/{log_id}")
def log_entry(request: Request, app: App, towns: AllTowns, town: OneTown, log_id: str) -> Response:
    if not (found := town.log.outputs.by_ids([log_id])):
        raise NotFoundError(cause="This town's log has no such entry.", fix="Go back, and follow the link again.")
    return _page(request, app, "log", town=summary_of(town, towns), page=Listing(items=found), one=True)


def _panel(town: TownFolder, moment: Moment, view: _View) -> dict[str, object]:
    if view.resident >= len(moment.people):
        raise NotFoundError(cause="This town has no such resident.", fix="Go back, and choose one on the map.")
    said = town.log.outputs.generated(view.said)
    return {"moment": moment, "view": view, "said": said, "MAX_VISIT_LENGTH": MAX_VISIT_LENGTH}


def _summaries(towns: Towns) -> dict[str, TownSummary | str]:
    """A damaged town gives its problem, so that the others still open and it can be removed."""

    def summary(folder: TownFolder) -> TownSummary | str:
        try:
            return summary_of(folder, towns)
        except GuardianError as error:
            return str(error)

    return {each.id: summary(each) for each in towns.all()}


def _page(request: Request, app: Guardian, name: str, /, **shown: object) -> Response:
    has_model = towns_of(app).host.has_model
    return page(request, app, f"town/{name}", has_model=has_model, town_time=in_words, MAX_DAYS=MAX_DAYS, **shown)
