"""Which filters the server should hold, and the changes that get it there. Pure."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from math import ceil
from typing import Literal

from connectors.mastodon.filters import Attached, Filter, mark_in, marked_title
from policies.ranking import FeedPost
from policies.values import Value
from policies.verdicts import Verdict

NO_VALUE = ""
"""Stands for the value of a post that only a correction folds."""
MAX_ATTACHED = 800
FILTER_SIZE = 100
"""GoToSocial repeats all of a filter's entries with every post that it folds, so a value gets further filters."""
_WORTH_REMAKING = 20


@dataclass(frozen=True)
class OwnFilter:
    value_id: str
    """Here and below, with a number after a slash for a value's further filters, as in 3/2."""
    mark: str
    filter_id: str | None = None
    """None between the intent to make it and the server's answer."""
    posts: int = 0


@dataclass(frozen=True)
class Wanted:
    names: Mapping[str, str] = field(default_factory=dict)
    """A filter for each of these values."""
    folded: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Status ids, newest first, each with the values whose filter would do."""
    unjudged: Collection[str] = ()
    """These stay as they are."""
    shown: Collection[str] = field(default=(), compare=False)


@dataclass(frozen=True)
class FilterChange:
    kind: Literal["delete", "detach", "create", "rewrite", "attach"]
    value_id: str
    target: str = ""
    """The id of the filter to delete, of the entry to detach, or of the status to attach."""


def value_of(filter_key: str) -> str:
    return filter_key.partition("/")[0]


def name_of(value_id: str, chosen: Mapping[str, str]) -> str:
    """The server's admin can read it, so it says nothing of the value unless the user chose it."""
    return chosen.get(value_id) or (f"Folded by value {value_id}" if value_id else "Folded by a correction")


def wanted_for(
    posts: Sequence[FeedPost], values: Sequence[Value], chosen: Mapping[str, str], local_now: datetime
) -> Wanted:
    """`posts` come newest first. A value that is off duty has no filter: one call, where detaching takes many."""
    folding = [value.id for value in values if value.reading.action == "fold" and value.applies_at(local_now)]
    options = [(each.post.status_id, _folded_under(each.verdict, folding)) for each in posts]
    folded = dict([(status_id, under) for status_id, under in options if under][:MAX_ATTACHED])
    counts = Counter(under[0] for under in folded.values())
    keys = {
        value_id: [value_id, *(f"{value_id}/{number + 1}" for number in range(1, ceil(counts[value_id] / FILTER_SIZE)))]
        for value_id in folding + ([NO_VALUE] if counts[NO_VALUE] else [])
    }
    return Wanted(
        names={key: name_of(value_id, chosen) for value_id in keys for key in keys[value_id]},
        folded={status_id: [key for each in under for key in keys[each]] for status_id, under in folded.items()},
        unjudged={each.post.status_id for each in posts if each.verdict.action == "unjudged"},
        shown={status_id for status_id, under in options if not under},
    )


def recognise(on_server: Sequence[Filter], record: Sequence[OwnFilter]) -> dict[str, list[Filter]]:
    """Guardian's own filters, by value. A call that timed out can have made a second one."""
    found = {own.value_id: [each for each in on_server if _is(each, own)] for own in record}
    return {value_id: filters for value_id, filters in found.items() if filters}


def strays(on_server: Sequence[Filter], held: Mapping[str, Sequence[Filter]]) -> list[FilterChange]:
    """Removes the filters that a Guardian made and that the record does not know."""
    known = {each.id for filters in held.values() for each in filters}
    unknown = [each for each in on_server if mark_in(each.title) and not each.keywords and each.id not in known]
    return [FilterChange("delete", NO_VALUE, each.id) for each in unknown]


def plan(wanted: Wanted, held: Mapping[str, Sequence[Filter]], marks: Mapping[str, str]) -> list[FilterChange]:
    """What unfolds comes first, as a wrong fold hides something. Then the newest posts."""
    deletions: list[FilterChange] = []
    rewrites: list[FilterChange] = []
    stale: list[tuple[str, Attached]] = []
    attached: set[str] = set()
    sizes: dict[str, int] = {}
    for value_id, (first, *doubles) in held.items():
        right = set(islice(_rightly_attached(first, value_id, wanted, attached), FILTER_SIZE))
        wrong = [entry for entry in first.statuses if entry not in right]
        if value_id not in wanted.names or len(wrong) > len(right) + _WORTH_REMAKING:
            doubles.append(first)
        else:
            sizes[value_id] = len(right)
            attached |= {entry.status_id for entry in right}
            stale += [(value_id, entry) for entry in wrong]
            if not _is_as_made(first, marked_title(wanted.names[value_id], marks[value_id])):
                rewrites.append(FilterChange("rewrite", value_id, first.id))
        deletions += [FilterChange("delete", value_id, each.id) for each in doubles]
    stale.sort(key=lambda each: each[1].status_id not in wanted.shown)
    return [
        *deletions,
        *(FilterChange("detach", value_id, entry.id) for value_id, entry in stale),
        *rewrites,
        *(FilterChange("create", value_id) for value_id in wanted.names if value_id not in sizes),
        *_attachments(wanted, attached, Counter(sizes)),
    ]


def _attachments(wanted: Wanted, attached: Collection[str], sizes: Counter[str]) -> Iterator[FilterChange]:
    for status_id, under in wanted.folded.items():
        if status_id not in attached and (roomy := [key for key in under if sizes[key] < FILTER_SIZE]):
            sizes[roomy[0]] += 1
            yield FilterChange("attach", roomy[0], status_id)


def _folded_under(verdict: Verdict, folding: Collection[str]) -> list[str]:
    """Empty too for a post that only the user's own filter folds: their apps do that already."""
    reasons = [
        reason
        for reason in verdict.reasons
        if verdict.action == reason.wants == "fold" and reason.decided_by not in ("server_filter", "conflict")
    ]
    values = [reason.value_id for reason in reasons if reason.value_id and reason.value_id in folding]
    return values or ([NO_VALUE] if reasons else [])


def _is(found: Filter, own: OwnFilter) -> bool:
    """Two signs of three, so that a renamed filter is still Guardian's, and the user's copy of a title is not."""
    mark = mark_in(found.title)
    return mark in (own.mark, None) and sum((mark == own.mark, found.id == own.filter_id, not found.keywords)) >= 2


def _is_as_made(found: Filter, title: str) -> bool:
    return (found.title, found.filter_action, found.expires_at) == (title, "warn", None) and "home" in found.context


def _rightly_attached(found: Filter, value_id: str, wanted: Wanted, elsewhere: Collection[str]) -> Iterator[Attached]:
    for status_id, entry in {entry.status_id: entry for entry in found.statuses}.items():
        if status_id not in elsewhere and (
            value_id in wanted.folded.get(status_id, ()) or status_id in wanted.unjudged
        ):
            yield entry
