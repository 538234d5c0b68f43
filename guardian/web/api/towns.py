"""Towns of generative agents. All that their residents say is fiction."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Depends, Path
from pydantic import Field

from connectors.errors import InputError
from guardian.companion.care import Care
from guardian.store.outputs import LogCheck, Output
from guardian.town.chronicle import Faculty
from guardian.town.folder import TownFolder
from guardian.town.host import Host
from guardian.town.narrator import as_fiction
from guardian.town.scenario import MAX_DAYS, MAX_RESIDENTS
from guardian.town.scenario_file import SHIPPED, read_scenario, shipped_text
from guardian.town.study import Visit, VisitKind
from guardian.town.towns import Setup, Towns
from guardian.town.view import Run, Town, TownSummary, run_of, summary_of, town_of
from guardian.town.visits import Visitor
from guardian.web.access import App
from guardian.web.api.shapes import Body, Listing, Paging, ShortText

router = APIRouter(tags=["town"])
_MAX_SEEDS = 10


def towns_of(app: App) -> Towns:
    care = Care(app.models, app.settings.care, app.clock)
    return Towns(
        Host(
            *(app.home.data / "towns", app.settings, app.models, app.clock),
            values=app.values.all,
            is_user_waiting=app.worker.is_user_waiting,
            crisis_reply=care.crisis_reply,
        )
    )


AllTowns = Annotated[Towns, Depends(towns_of)]


def _folder(towns: AllTowns, town_id: str) -> TownFolder:
    return towns.get(town_id)


OneTown = Annotated[TownFolder, Depends(_folder)]


class _NewTown(Body):
    scenario: ShortText | None = Field(None, description="A shipped one's name.")
    toml: str | None = Field(None, description="A scenario file's text, in place of a name.")
    residents: int | None = Field(None, ge=2, le=MAX_RESIDENTS)
    days: int | None = Field(None, ge=1, le=MAX_DAYS)
    seed: int = Field(1, ge=0, lt=2**32)

    def setup(self) -> Setup:
        if (self.scenario is None) == (self.toml is None):
            raise InputError(cause="A town needs one scenario.", fix="Give either its name or a file.")
        text = shipped_text(self.scenario or "") if self.toml is None else self.toml
        return Setup(read_scenario(text), self.residents, self.days, self.seed)


class NewRun(_NewTown):
    without: Faculty | None = None


class NewRehearsal(_NewTown):
    seeds: int = Field(3, ge=1, le=_MAX_SEEDS, description="How many, counted up from `seed`.")
    rule: str | None = Field(None, description="A value's statement. With none, the scenario's own rule.")
    my_values: bool = False
    users: list[ShortText] = Field([], max_length=MAX_RESIDENTS, description="Who has the rule. With none, everyone.")


class NewVisit(Body):
    kind: VisitKind
    resident: ShortText
    words: str
    run: int = Field(0, ge=0)
    minute: int | None = Field(None, ge=0, description="For an interview: they remember only what came before.")


@dataclass(frozen=True)
class ShippedScenario:
    name: str
    title: str
    residents: int
    days: int
    rule: str | None
    toml: str


@router.get("/town-scenarios/{name}")
def get_scenario(name: str) -> ShippedScenario:
    found = read_scenario(text := shipped_text(name))
    return ShippedScenario(name, found.title, len(found.resident), found.days, found.rule, text)


@router.get("/town-scenarios")
def list_scenarios(paging: Paging) -> Listing[ShippedScenario]:
    return paging.of(list(map(get_scenario, SHIPPED)))


@router.get("/towns")
def list_towns(towns: AllTowns, paging: Paging) -> Listing[TownSummary]:
    return paging.of([summary_of(each, towns) for each in towns.all() if each.is_readable])


@router.post("/towns", status_code=202)
def run_town(towns: AllTowns, body: NewRun) -> TownSummary:
    """It runs in the background. One like it that is unfinished is resumed instead."""
    return summary_of(towns.run(body.setup(), body.without), towns)


@router.post("/town-rehearsals", status_code=202)
def rehearse(towns: AllTowns, body: NewRehearsal) -> TownSummary:
    return summary_of(towns.rehearse(body.setup(), body.seeds, body.rule, body.my_values, body.users), towns)


@router.get("/towns/{town_id}")
def get_town(towns: AllTowns, town: OneTown) -> Town:
    return town_of(town, towns)


@router.get("/towns/{town_id}/progress")
def get_progress(towns: AllTowns, town: OneTown) -> TownSummary:
    return summary_of(town, towns)


@router.get("/towns/{town_id}/runs/{number}")
def get_run(towns: AllTowns, town: OneTown, number: Annotated[int, Path(ge=0)]) -> Run:
    return run_of(town, towns, number)


@router.post("/towns/{town_id}/pause")
def pause_town(towns: AllTowns, town: OneTown) -> TownSummary:
    towns.pause(town)
    return summary_of(town, towns)


@router.post("/towns/{town_id}/resume")
def resume_town(towns: AllTowns, town: OneTown) -> TownSummary:
    """A town that is done lives another day."""
    towns.resume(town)
    return summary_of(town, towns)


@router.delete("/towns/{town_id}", status_code=204)
def remove_town(towns: AllTowns, town: OneTown) -> None:
    towns.remove(town)


@router.post("/towns/{town_id}/visits")
def visit(app: App, towns: AllTowns, town_id: str, body: NewVisit) -> Visit:
    """A whisper becomes the resident's memory at the town's next step."""
    town = towns.get(town_id)
    with app.worker.giving_way():
        chronicle = towns.chronicle(town, body.run)
        return Visitor(town, towns.host).visit(body.kind, chronicle, body.run, body.resident, body.words, body.minute)


@router.get("/towns/{town_id}/outputs")
def list_town_outputs(town: OneTown, paging: Paging) -> Listing[Output]:
    """The town's own log, to which each of its `log_id`s points."""
    found = paging.fetch(town.log.outputs.newest)
    found.items = [replace(each, disclosure=as_fiction(each.generated).disclosure) for each in found.items]
    return found


@router.get("/towns/{town_id}/outputs/verify")
def verify_town_log(town: OneTown) -> LogCheck:
    return town.log.outputs.verify()
