"""Puts the clauses of a sentence together as wishes, once it is settled what each slot stands for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from guardian.understanding.time import When, together
from guardian.understanding.wishes.tags import Stance, Tagged, WishSlot
from guardian.understanding.wishes.terms import Meaning
from policies.values import MAX_EXCEPTIONS, SELECTING, THINNED, WEEKDAYS, Description, Reading, Wish

MAX_WISHES = 12
WHICH_POSTS = "Which posts do you mean? Name a subject, a tone, a kind of post or a person, as in “less politics”."
_WHICH_TIME = "These times do not fit together. Could you give one time for each wish?"
_WORDS_OR_SUBJECT = "Guardian cannot look for exact words and a subject at once. Which of them should it go by?"
_TOO_MUCH = "That is more than Guardian can read at once. Could you say it in several shorter values?"


class UnclearError(Exception):
    """Its text is the question to ask."""


@dataclass(frozen=True)
class _Part:
    """Some posts, and the words that say which."""

    posts: Description
    words: str
    role: str


@dataclass
class _Clause:
    first: WishSlot
    stance: Stance
    before: str
    after: str = ""
    groups: list[list[list[_Part]]] = field(default_factory=list)
    """Posts of any group are meant. They fit each list in it, and so any part of that list."""
    times: list[tuple[WishSlot, When]] = field(default_factory=list)
    exceptions: list[Description] = field(default_factory=list)
    outside: bool = False


def wishes_of(tagged: Tagged, meanings: Sequence[Meaning], is_one_theme: Callable[[str, str], bool]) -> list[Wish]:
    """`meanings` has one for each slot."""
    clauses = _clauses(tagged, meanings, is_one_theme)
    acting = [each for each in clauses if each.stance in ("fold", "raise", "only") and each.groups]
    if not acting:
        raise UnclearError(WHICH_POSTS)
    for clause in clauses:
        earlier = [each for each in acting if each.first.start < clause.first.start]
        if clause.stance == "spare" or not clause.groups:
            _qualify(earlier[-1] if earlier else acting[0], clause)
    _share_times(acting, tagged.text)
    wishes = list({wish.reading: wish for clause in acting for wish in _wishes(clause)}.values())
    if len(wishes) > MAX_WISHES or any(len(wish.reading.exceptions) > MAX_EXCEPTIONS for wish in wishes):
        raise UnclearError(_TOO_MUCH)
    return [_yielding(wish, wishes) for wish in wishes]


def _clauses(tagged: Tagged, meanings: Sequence[Meaning], is_one_theme: Callable[[str, str], bool]) -> list[_Clause]:
    clauses: list[_Clause] = []
    spans, last_end, end = iter(tagged.clauses), 0, 0
    for slot, meaning in zip(tagged.slots, meanings, strict=True):
        if slot.link == "new":
            start, end = next(spans)
            clauses.append(_Clause(slot, slot.stance, tagged.text[start : slot.start]))
            last_end = slot.start
        clause, gap, last_end = clauses[-1], tagged.text[last_end : slot.start], slot.end
        clause.after = tagged.text[slot.end : end]
        if isinstance(meaning, When):
            clause.times.append((slot, meaning))
            continue
        if slot.role in ("same", "vague") and not clause.groups:
            meaning = _pointed_at(slot, clauses[:-1])
        if meaning:
            _add(clause, slot, gap, meaning, is_one_theme)
    return clauses


def _pointed_at(slot: WishSlot, earlier: Sequence[_Clause]) -> tuple[Description, ...]:
    """A "her" is the last person named. An "it" is the last thing, and adds nothing if the wish is the same."""
    for clause in reversed(earlier):
        found = [posts for posts, _ in _described(clause)]
        if slot.role == "same" and (people := [each.people or each.boosters for each in found if _has_people(each)]):
            return (Description(people=people[-1]),)
        if clause.stance == "granted" and found:
            return tuple(found)
        if slot.role == "vague" and clause.stance == slot.stance and found:
            return ()
    raise UnclearError(WHICH_POSTS)


def _add(
    clause: _Clause, slot: WishSlot, gap: str, meaning: Sequence[Description], is_one_theme: Callable[[str, str], bool]
) -> None:
    last = clause.groups[-1][-1] if clause.groups else []
    if last and slot.link != "listed":
        clause.groups[-1].append([_Part(posts, gap + slot.text, slot.role) for posts in meaning])
        return
    parts = [_Part(posts, slot.text, slot.role) for posts in meaning]
    if not last or _sort_of(last[-1].posts) != _sort_of(meaning[0]):
        clause.groups.append([parts])
        return
    one, other, words = last[-1].posts, meaning[0], last[-1].words + gap + slot.text
    if other.languages:
        last[-1] = _Part(Description(languages=one.languages + other.languages), words, slot.role)
    elif last[-1].role == slot.role == "tone" or (
        last[-1].role == slot.role == "subject" and is_one_theme(one.subject, other.subject)
    ):
        # The judge does better with one theme than with two values, and each half must still match as words.
        halves = (*(one.words or [one.subject]), other.subject) if slot.role == "subject" else ()
        last[-1] = _Part(replace(one, subject=one.subject + gap + other.subject, words=halves), words, slot.role)
    else:
        lead = last[0].words[: max(last[0].words.rfind(" "), 0) + 1] if len(clause.groups[-1]) > 1 else ""
        last += [replace(each, words=lead + each.words) for each in parts]


def _sort_of(posts: Description) -> str:
    return next((part for part in SELECTING if getattr(posts, part)), "").replace("words", "subject")


def _has_people(posts: Description) -> bool:
    return bool(posts.people or posts.boosters)


def _described(clause: _Clause) -> Iterator[tuple[Description, str]]:
    for group in clause.groups:
        for count, parts in enumerate(product(*group)):
            if count > MAX_WISHES:
                raise UnclearError(_TOO_MUCH)
            yield _all_of(parts), "".join(each.words for each in parts)


def _all_of(parts: Sequence[_Part]) -> Description:
    joined: dict[str, Any] = {
        name: tuple(dict.fromkeys(entry for part in parts for entry in getattr(part.posts, name)))
        for name in SELECTING
        if name != "subject"
    }
    said = [part for part in parts if _sort_of(part.posts) == "subject"]
    if len(said) > 1:  # As in "jokes about Ana": one subject, which neither half names alone.
        if not all(each.posts.subject for each in said):
            raise UnclearError(_WORDS_OR_SUBJECT)
        joined |= {"subject": said[0].posts.subject + "".join(each.words for each in said[1:]), "words": ()}
    elif said:
        joined |= {"subject": said[0].posts.subject, "kind": said[0].posts.kind}
    posts = Description(**joined)
    forms = [each for each in posts.forms if each != "picture" or "no_alt" not in posts.forms]
    if "boost" in forms and posts.people and all(part.role != "author" for part in parts):
        forms.remove("boost")
        posts = replace(posts, people=(), boosters=posts.people)
    return replace(posts, forms=tuple(forms), all_forms=len(forms) > 1)


def _qualify(clause: _Clause, by: _Clause) -> None:
    """With an exception, or with a time that stands apart."""
    if by.times and (by.groups or (by.stance == "spare" and clause.times)):
        raise UnclearError(_WHICH_TIME)
    excepted = list(_described(by))
    clause.exceptions += [posts for posts, _ in excepted]
    clause.times += by.times
    clause.outside |= by.stance == "spare" and bool(by.times)
    if by.stance == "spare":
        clause.after += f", {by.before}{', '.join(words for _, words in excepted)}{by.after}".rstrip()


def _share_times(clauses: Sequence[_Clause], text: str) -> None:
    """A time that opens the sentence holds for all of it. One that ends it holds back to the last comma."""
    first, last = clauses[0], clauses[-1]
    for clause in clauses:
        if clause.times:
            continue
        if first.first.role == "time":
            clause.times, clause.outside = first.times, first.outside
        elif clause.stance == last.stance and not set(text[clause.first.start : last.first.start]) & set(",.;!、，。"):
            clause.times, clause.outside = last.times, last.outside


def _wishes(clause: _Clause) -> Iterator[Wish]:
    when = together(when for _, when in clause.times)
    if when is None or (clause.outside and not (when.weekdays or when.hours)):
        raise UnclearError(_WHICH_TIME)
    described, outside = list(_described(clause)), clause.outside
    exceptions = clause.exceptions
    if clause.stance == "only":
        if (when.weekdays or when.hours) and not described[0][0].languages:
            outside = not outside
        else:
            exceptions = [posts for posts, _ in described] + exceptions
            described = [(Description(), ", ".join(words for _, words in described))]
    for posts, words in described:
        force = clause.first.force
        reading = Reading(
            "raise" if clause.stance == "raise" else "fold",
            **vars(posts),
            strength="normal" if force == "less" else force,
            exceptions=tuple(
                each.subject if each == Description(subject=each.subject) else each for each in exceptions
            ),
            weekdays=tuple(WEEKDAYS[day] for day in sorted(when.weekdays)),
            hours=when.hours,
            outside=outside,
            since=when.starts,
            until=when.until,
        )
        if reading.action == "raise" and reading.subject and reading.forms == ("picture",):
            reading = replace(reading, forms=())  # Many photographs come as links, and a wrong raise hides nothing.
        if reading.action == "fold" and posts.people and posts == Description(people=posts.people):
            is_thinned = force in ("less", "mild")
            reading = replace(reading, boosters=posts.people, share=THINNED if is_thinned else 1.0)
        times = "".join(f" {slot.text}" for slot, _ in clause.times)
        yield Wish(f"{clause.before}{words}{clause.after}{times}".strip(), reading)


def _yielding(wish: Wish, wishes: Sequence[Wish]) -> Wish:
    """ "Always show Ana, but hide her polls": the raise must leave room for the fold."""
    reading = wish.reading
    narrower = [
        Description(**{name: getattr(each, name) for name in vars(Description())})
        for each in (other.reading for other in wishes)
        if (reading.action, each.action) == ("raise", "fold") and reading.people and each.people == reading.people
    ]
    return replace(wish, reading=replace(reading, exceptions=(*reading.exceptions, *narrower)))
