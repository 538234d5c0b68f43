"""Conversations between residents who are in one place. Each is one call to the model."""

import re
from collections.abc import Sequence

from guardian.models.prompting import render
from guardian.store.lineage import link
from guardian.town.chronicle import EVERYONE, Line, Recollection, Talk, as_in
from guardian.town.hours import moment_of
from guardian.town.resident import A_REMARK, WORTH_TELLING, Resident, as_passed_on
from guardian.town.world import World
from guardian.understanding.time import retold
from policies.lettering import plain

_WITH_NEWS, _WITH_NONE = 0.6, 0.04
"""The chance that two who are paired for half an hour talk."""
_LINES = 3
_STAGE_DIRECTION = re.compile(r"\([^)]*\)|\[[^]]*]|\*[^*]*\*")
_IN_QUOTES = re.compile(r'["“]([^"“”]*)(?:["”]|$)')


def hold_meetings(present: Sequence[Resident], world: World) -> None:
    order = sorted(present, key=lambda each: world.chance("mingling", each.name, world.minute).random())
    for pair in zip(order[::2], order[1::2], strict=False):
        luck = world.chance("meeting", *(each.name for each in pair), world.minute).random()
        if luck >= _WITH_NEWS or any(each.other == pair[1].name and each.origin != "read" for each in pair[0].today):
            continue
        openings = [(topic, *each) for each in (pair, pair[::-1]) if (topic := _topic(*each, world))]
        if openings:
            topic, teller, listener = max(openings, key=lambda each: each[0].importance)
            if topic.importance >= WORTH_TELLING or luck < _WITH_NONE:
                _talk(teller, listener, topic, world)


def spoken(text: str) -> str:
    """Without the quotation marks, stage directions and narration that a model adds."""
    words = " ".join(_STAGE_DIRECTION.sub("", text).split()).strip("* ")
    return " ".join(_IN_QUOTES.findall(words)) if words.startswith(('"', "“")) else words


def topic_in_words(topic: Recollection, world: World) -> str:
    return retold(topic.text, moment_of(topic.minute).date(), world.clock.today())


def _topic(teller: Resident, listener: Resident, world: World) -> Recollection | None:
    """What both know is passed over, as it would be after a word or two."""
    started = sum(each.origin == "said" and each.other != EVERYONE for each in teller.today)
    if started >= world.scenario.talks_a_day or not teller.has_calls_left:
        return None
    return next((each for each in teller.on_mind() if not listener.knows_of(each.subject)), None)


def _talk(teller: Resident, listener: Resident, topic: Recollection, world: World) -> None:
    """The call sees one memory, the teller's. Each keeps only what was said aloud, so no memory leaks."""
    names, place = (teller.name, listener.name), teller.stay.place
    prompt = render(
        "town_talk",
        teller=teller.person,
        listener=listener.person,
        place=place,
        topic=topic_in_words(topic, world),
        source=topic.other,
    )

    def fault_in(text: str) -> str | None:
        speakers = [each.speaker for each in _lines_in(text, names)]
        return None if speakers[:2] == list(names) else "it is not a conversation between these two"

    def is_whole(text: str) -> bool:
        return len(_lines_in(text, names)) >= _LINES

    voice = teller.mind().voice
    written = voice.lines("conversation", prompt, [link("memory", str(topic.id))], 110, fault_in, is_whole)
    if not written:
        return
    lines = _lines_in(written.text, names)[:_LINES]
    talk = Talk(minute=world.minute, place=place, teller=names[0], listener=names[1], lines=lines, **as_in(written))
    world.chronicle.talks.append(talk)
    told = lines[0].text
    importance, subject = as_passed_on(topic, told, world)
    listener.remember("heard", told, importance, other=teller.name, subject=subject, written=written)
    listener.remember("answered", lines[1].text, A_REMARK, other=teller.name, subject=subject, written=written)
    teller.remember("said", told, A_REMARK, other=listener.name, subject=topic.subject, written=written)
    teller.remember("heard", lines[1].text, A_REMARK, other=listener.name, subject=topic.subject, written=written)


def _lines_in(text: str, names: Sequence[str]) -> list[Line]:
    speakers, lines = {plain(each): each for each in names}, []
    for label, _, words in (each.partition(":") for each in text.splitlines()):
        speaker = speakers.get(plain(spoken(label.replace("*", ""))))
        if speaker and spoken(words.lstrip("*")):
            lines.append(Line(speaker=speaker, text=spoken(words.lstrip("*"))))
    return lines
