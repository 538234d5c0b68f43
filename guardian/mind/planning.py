"""Planning from the top down: a day's intentions or its whole outline, and the next step of one of its blocks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from guardian.clock import Clock
from guardian.mind.voice import Voice
from guardian.models.prompting import clipped, render
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.memories import NewMemory
from policies.citations import invented_detail
from policies.disclosure import Generated
from policies.lettering import plain

_MOST_COMMITMENTS = 4
_LONGEST_ACTIVITY = 80
_PLACE_AND_ACTIVITY = re.compile(r"\s[-–—]\s|[:,]\s")


@dataclass(frozen=True)
class Concern:
    """Something that a plan may be made from."""

    text: str
    sources: Sequence[str] = ()


@dataclass(frozen=True)
class Material:
    commitments: Sequence[Concern]
    insights: Sequence[Concern]
    aims: Sequence[Concern]

    def __bool__(self) -> bool:
        return bool(self.commitments or self.insights or self.aims)

    @property
    def sources(self) -> list[str]:
        return [source for part in vars(self).values() for each in part for source in each.sources]


@dataclass(frozen=True)
class Outline:
    aim: str
    blocks: list[tuple[str, str] | None]
    """A place and an activity for each part of the day, or None for one that was left open."""
    written: Generated


class Planning:
    def __init__(self, store: Store, voice: Voice, clock: Clock) -> None:
        self._store, self._voice, self._clock = store, voice, clock

    def material(self, day: date, commitments: Sequence[Concern], aims: Sequence[Concern]) -> Material:
        start, end = self._clock.span(day)
        recent = self._store.memories.between(start - timedelta(days=1), end, kinds=["reflection"])
        insights = [
            Concern(one.text, [link("memory", one.id)]) for one in filter(self._voice.identity.is_evidence, recent)
        ]
        # One aim a day, in turn. Given them all, a small model lists them all, every day.
        todays = [aims[day.toordinal() % len(aims)]] if aims else []
        return Material(commitments[-_MOST_COMMITMENTS:], insights[-1:], todays)

    def intentions(self, material: Material, day: date, in_place_of: str | None = None) -> Generated | None:
        """They are remembered, on the day that their "today" means. `in_place_of` is the log's id of earlier ones."""
        written, store = self._write("plan", render("plan", **vars(material)), material.sources), self._store
        if written:
            with store.db.transaction():
                store.memories.delete(ids_among(store.lineage.children(link("output", in_place_of or "")), "memory"))
                at = max(self._clock.now(), self._clock.span(day)[0])
                store.memories.add(NewMemory("plan", written.text, at, log_id=written.log_id))
        return written

    def outline(self, material: Material, parts: Sequence[str], places: Sequence[str], setting: str) -> Outline | None:
        """For a mind that decides its own day. The user decides theirs."""
        about = self._voice.identity.about
        prompt = render("outline", parts=parts, places=places, about=about, setting=setting, **vars(material))

        def blocks_in(text: str) -> list[tuple[str, str] | None]:
            return [_block(_after(part, text), places) for part in parts]

        def fault_in(text: str) -> str | None:
            is_mostly_placed = 2 * blocks_in(text).count(None) < len(parts)
            return None if is_mostly_placed else "it lacks a known place for half of the day or more"

        def is_whole(text: str) -> bool:
            has_run_on = len([each for each in text.splitlines() if each.strip()]) > len(parts) + 2
            return has_run_on or (text.endswith("\n") and bool(_after(parts[-1], text)))

        written = self._voice.lines("plan", prompt, material.sources, 30 + 25 * len(parts), fault_in, is_whole)
        return Outline(_after("Aim", written.text), blocks_in(written.text), written) if written else None

    def next_step(self, block: Concern) -> Generated | None:
        return self._write("next steps", render("next_steps", title=block.text), block.sources)

    def _write(self, purpose: str, prompt: str, inputs: Sequence[str]) -> Generated | None:
        known = [prompt, self._voice.identity.about]
        return self._voice.sentence(purpose, [prompt], inputs, lambda text: invented_detail(text, known))


def _after(label: str, text: str) -> str:
    found = re.search(rf"^\W*{label}\b[^:\n]*:(.*)", text.replace("*", ""), re.IGNORECASE | re.MULTILINE)
    return found[1].strip(" .") if found else ""


def _block(line: str, places: Sequence[str]) -> tuple[str, str] | None:
    """The place that the line names first. It is kept even if the activity comes before it."""
    named = [(found.start(), -len(each), each) for each in places if (found := _naming(each, line))]
    if not named:
        return None
    place, (first, *rest) = min(named)[2], _PLACE_AND_ACTIVITY.split(line, maxsplit=1)
    doing = rest[0].strip() if rest and _naming(place, first) else line
    return place, clipped(doing[:1].lower() + doing[1:], _LONGEST_ACTIVITY)


def _naming(place: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?<!\w){re.escape(plain(place).removeprefix('the '))}(?!\w)", plain(text))
