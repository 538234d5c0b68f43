"""What came of a run, counted from its chronicle. Only this module looks at the news as the scenario describes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from guardian.town.chronicle import Chronicle, Life, Origin, Stay, TownPost
from guardian.town.scenario import News

CAVEAT = (
    "This is a simulation and no forecast. A small language model plays a few invented people, "
    "and real people will act otherwise."
)


@dataclass(frozen=True)
class Knower:
    name: str
    minute: int
    origin: Origin
    source: str | None
    """Who told them, or whose post they read."""
    memory_id: int


@dataclass(frozen=True)
class Spread:
    text: str
    unwanted: bool
    knew_first: int
    know_now: int
    """They said so when asked, and are among `reached`. With no interviews, all of those."""
    reached: list[Knower]
    """Each has a memory of it that leads back, teller by teller, to where it began. In order of time."""
    claims: int
    unsupported_claims: int
    came: list[str] | None
    """They had heard of the gathering, named it in their plan, and were there. The host is not counted."""


@dataclass(frozen=True)
class Folds:
    rightly: list[TownPost]
    """Folded, and about unwanted news."""
    wrongly: list[TownPost]
    missed: list[TownPost]
    """About unwanted news, and read under the rule."""


@dataclass(frozen=True)
class RunReport:
    seed: int
    has_rule: bool
    news: list[Spread]
    folds: Folds
    talks: int
    posts: int
    model_calls: int
    calls_a_resident_day: float
    retried: int
    gave_up: int


@dataclass(frozen=True)
class Range:
    """Over the seeds."""

    least: int
    mean: float
    most: int

    @classmethod
    def of(cls, counts: Iterable[int]) -> "Range":
        found = list(counts)
        return cls(min(found), round(fmean(found), 1), max(found))


@dataclass(frozen=True)
class Contrast:
    """Of residents reached."""

    text: str
    unwanted: bool
    without_rule: Range
    with_rule: Range


@dataclass(frozen=True)
class Comparison:
    news: list[Contrast]
    folded_rightly: Range
    folded_wrongly: Range
    missed: Range
    seeds: int


def report_on(chronicle: Chronicle) -> RunReport:
    scenario = chronicle.scenario
    return RunReport(
        seed=chronicle.seed,
        has_rule=bool(chronicle.rule_for),
        news=[_spread(chronicle, number) for number in range(len(scenario.news))],
        folds=_folds(chronicle),
        talks=len(chronicle.talks),
        posts=len(chronicle.posts),
        model_calls=chronicle.model_calls,
        calls_a_resident_day=round(chronicle.model_calls / (len(scenario.resident) * scenario.days), 1),
        retried=chronicle.retried,
        gave_up=chronicle.gave_up,
    )


def compare(runs: Sequence[RunReport]) -> Comparison:
    free, ruled = ([each for each in runs if each.has_rule == has_rule] for has_rule in (False, True))
    return Comparison(
        news=[
            Contrast(
                *(news.text, news.unwanted),
                without_rule=Range.of(len(each.news[number].reached) for each in free),
                with_rule=Range.of(len(each.news[number].reached) for each in ruled),
            )
            for number, news in enumerate(runs[0].news)
        ],
        folded_rightly=Range.of(len(each.folds.rightly) for each in ruled),
        folded_wrongly=Range.of(len(each.folds.wrongly) for each in ruled),
        missed=Range.of(len(each.folds.missed) for each in ruled),
        seeds=len(ruled),
    )


def _spread(chronicle: Chronicle, number: int) -> Spread:
    news, lives = chronicle.scenario.news[number], chronicle.lives
    reached = _traced(chronicle, news)
    answers = {name: life.answers[number] for name, life in lives.items() if life.answers}
    claimants = {name for name, answer in answers.items() if answer and answer.says_yes}
    came = [each.name for each in reached.values() if each.name != news.who and _came(lives[each.name], each, news)]
    return Spread(
        text=news.text,
        unwanted=news.unwanted,
        knew_first=sum(each.origin == "start" for each in reached.values()),
        know_now=sum(name in claimants or name not in answers for name in reached),
        reached=list(reached.values()),
        claims=len(claimants),
        unsupported_claims=len(claimants - reached.keys()),
        came=came if news.gathering else None,
    )


def _traced(chronicle: Chronicle, news: News) -> dict[str, Knower]:
    found: dict[str, Knower] = {}
    everyones = ((name, memory) for name, life in chronicle.lives.items() for memory in life.memories)
    for name, memory in sorted(everyones, key=lambda each: each[1].id):
        is_from_a_knower = memory.origin in ("heard", "read") and memory.other in found
        if (
            name not in found
            and (is_from_a_knower or memory.origin in ("start", "whisper"))
            and news.is_in(memory.text)
        ):
            found[name] = Knower(name, memory.minute, memory.origin, memory.other, memory.id)
    return found


def _came(life: Life, knower: Knower, news: News) -> bool:
    if not (gathering := news.gathering):
        return False
    start, end = gathering.minutes

    def is_for_it(stay: Stay) -> bool:
        return stay.place == gathering.place and stay.leaves >= knower.minute and news.is_in(stay.doing)

    ends = [*(each.leaves for each in life.stays[1:]), end]
    return any(
        is_for_it(stay) and stay.arrives < end and until > start for stay, until in zip(life.stays, ends, strict=False)
    )


def _folds(chronicle: Chronicle) -> Folds:
    def is_unwanted(post: TownPost) -> bool:
        return any(each.unwanted and each.is_in(post.text) for each in chronicle.scenario.news)

    folded, under_rule = [each for each in chronicle.posts if each.folded_for], set(chronicle.rule_for)
    return Folds(
        rightly=list(filter(is_unwanted, folded)),
        wrongly=[each for each in folded if not is_unwanted(each)],
        missed=[each for each in chronicle.posts if under_rule.intersection(each.read_by) and is_unwanted(each)],
    )
