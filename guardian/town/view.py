"""A town as the API and the page give it."""

from dataclasses import dataclass
from datetime import UTC

from guardian.town.chronicle import Chronicle, Faculty
from guardian.town.folder import TownFolder
from guardian.town.report import CAVEAT, Comparison, RunReport, Spread, compare, report_on
from guardian.town.study import Progress, Visit
from guardian.town.towns import Towns, TownState
from policies.disclosure import FICTION_NOTICE
from policies.wording import meaning_of


@dataclass(frozen=True)
class RuleView:
    meanings: list[str] | None
    """What Guardian takes the rule to mean. None for the user's own values."""
    users: list[str]


@dataclass(frozen=True)
class TownSummary:
    id: str
    title: str
    is_recording: bool
    residents: int
    days: int
    seeds: list[int]
    without: Faculty | None
    rule: RuleView | None
    """Only a rehearsal has one."""
    state: TownState
    progress: Progress
    notice: str


@dataclass(frozen=True)
class Town(TownSummary):
    model_calls: int
    """Of all its runs, retries and interviews included. A prompt that comes twice is counted twice and asked once."""
    news: list[Spread]
    """Of its first run."""
    runs: list[RunReport]
    comparison: Comparison | None
    """Once a rehearsal is done."""
    caveat: str


@dataclass(frozen=True)
class Run:
    chronicle: Chronicle
    spots: dict[str, tuple[int, int]]
    """Each place's column and row on the map."""
    visits: list[Visit]


def summary_of(folder: TownFolder, towns: Towns) -> TownSummary:
    state, study, progress = towns.state_of(folder), folder.study(), folder.progress()
    scenario, trial = study.scenario, study.trial
    meanings = [meaning_of(each.reading, UTC) for each in (trial.rule if trial else None) or ()]
    return TownSummary(
        id=folder.id,
        title=scenario.title,
        is_recording=progress.is_recorded,
        residents=len(scenario.resident),
        days=scenario.days,
        seeds=study.seeds,
        without=study.without,
        rule=RuleView(meanings or None, trial.users) if trial else None,
        state=state,
        progress=progress,
        notice=FICTION_NOTICE,
    )


def town_of(folder: TownFolder, towns: Towns) -> Town:
    summary = summary_of(folder, towns)
    runs = list(map(report_on, folder.chronicles()))
    return Town(
        **vars(summary),
        model_calls=sum(each.model_calls for each in runs),
        news=runs[0].news,
        runs=runs,
        comparison=compare(runs) if summary.rule and summary.state == "done" else None,
        caveat=CAVEAT,
    )


def run_of(folder: TownFolder, towns: Towns, number: int) -> Run:
    chronicle = towns.chronicle(folder, number)
    return Run(chronicle, chronicle.scenario.spots(), [each for each in folder.visits() if each.run == number])
