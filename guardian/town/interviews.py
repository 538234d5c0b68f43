"""Puts a question to a resident, who answers from what their own mind recalls."""

import re
from collections.abc import Callable

from guardian.mind.retrieval import matches_among
from guardian.models.prompting import render
from guardian.store.lineage import link
from guardian.town.chronicle import Testimony, as_in
from guardian.town.meetings import spoken
from guardian.town.resident import Resident
from guardian.town.world import World

_RECALLED, _ENOUGH_WORDS = 3, 35
_YES_OR_NO = re.compile(r"\W*(?:(yes)|no)\b", re.IGNORECASE)


def ask_whether(resident: Resident, question: str, world: World) -> Testimony | None:
    def fault_in(text: str) -> str | None:
        return None if _YES_OR_NO.match(text) else "it says neither yes nor no"

    return _ask(resident, question, world, "whether", fault_in)


def ask(resident: Resident, question: str, world: World) -> Testimony | None:
    return _ask(resident, question, world, "open", _if_empty)


def react(resident: Resident, thought: str, world: World) -> Testimony | None:
    """To their inner voice."""
    return _ask(resident, thought, world, "thought", _if_empty)


def _ask(
    resident: Resident, words: str, world: World, manner: str, fault_in: Callable[[str], str | None]
) -> Testimony | None:
    mind = resident.mind(to_search=True)
    found = mind.retriever.search(words, among=lambda each: each.tells)
    is_brief = manner == "whether"
    recalled = resident.own(each.memory for each in (matches_among(found) if is_brief else found)[:_RECALLED])
    prompt = render(
        "town_interview", person=resident.person, weekday=world.weekday, memories=recalled, words=words, manner=manner
    )
    inputs = [link("memory", str(each.id)) for each in recalled]

    def is_whole(text: str) -> bool:
        return text.endswith("\n") or is_brief or len(text.split()) > _ENOUGH_WORDS

    written = mind.voice.lines("interview", prompt, inputs, 45 if is_brief else 90, fault_in, is_whole)
    if not written:
        return None
    says_yes = bool((opening := _YES_OR_NO.match(written.text)) and opening[1])
    return Testimony(
        text=spoken(written.text), says_yes=says_yes, recalled=[each.id for each in recalled], **as_in(written)
    )


def _if_empty(text: str) -> str | None:
    return None if spoken(text) else "it says nothing"
