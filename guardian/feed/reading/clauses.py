"""Groups phrases into clauses, each a lead ("don't show me"), a subject and a tail ("at the top")."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from guardian.feed.reading.phrases import Phrase

LEADS = ("not", "no", "hide", "show", "less", "more", "excess", "want", "like", "dislike", "carry", "unsure")
FILLERS = ("filler", "see", "feed", "opener", "pronoun", "absolute", "mild", "still", "and", "comma")
_LINKS = ("break", "but", "because", "granted", "except")
_COMPLETE = ("hide", "show", "more", "no", "chained")
_PLACES = ("hidden", "shown")


@dataclass(frozen=True)
class Clause:
    link: frozenset[str]
    """The roles of the words that join it to the clause before."""
    lead: tuple[Phrase, ...]
    subject: tuple[Phrase, ...]
    tail: tuple[Phrase, ...]

    def has(self, *roles: str) -> bool:
        return any(phrase.has(*roles) for phrase in self.lead + self.tail)


def split_clauses(phrases: Sequence[Phrase]) -> Iterator[Clause]:
    link: frozenset[str] = frozenset()
    rest = list(phrases)
    while rest:
        if rest[0].has(*_LINKS):
            link |= rest.pop(0).roles
            continue
        lead = _lead(rest)
        body = _body(rest[len(lead) :], lead)
        subject, tail = _split_tail(body, lead)
        rest = rest[max(1, len(lead) + len(body)) :]
        cues = [phrase for phrase in lead if phrase.has(*LEADS)]
        only_negates = bool(cues) and all(cue.has("not") and not cue.has("no") for cue in cues)
        if only_negates and len(body) == 1 and rest and rest[0].has(*LEADS, "opener"):
            rest = cues + rest  # A negation reaches past an unknown verb: "I don't reckon I need…".
            continue
        yield Clause(link, tuple(lead), tuple(subject), tuple(tail))
        link = frozenset({"runs on"} if body and body[-1].key == "to" else ())


def _lead(phrases: Sequence[Phrase]) -> list[Phrase]:
    lead: list[Phrase] = []
    for phrase in phrases:
        if not _extends(lead, phrase):
            break
        lead.append(phrase)
    return lead


def _extends(lead: Sequence[Phrase], phrase: Phrase) -> bool:
    """Once the wish is complete, cue words belong to the subject: "hide hate speech", "more block printing"."""
    last = next((earlier for earlier in reversed(lead) if earlier.has(*LEADS)), None)
    if phrase.has(*_LINKS) or (last and phrase.has("comma", "and")):
        return False
    if last is None or not phrase.has(*LEADS):
        return phrase.has(*LEADS, *FILLERS)
    if lead[-1].key == "about" or (phrase.has("less") and last.has("more", "miss")):
        return False
    if lead[-1].has("see") and phrase.has("hide", "less") and not phrase.has("hidden"):
        return phrase.has("less") and phrase.has("chained")
    if phrase.has("hide") and not phrase.has("hidden") and not last.has("not") and last.has(*_COMPLETE):
        return False
    if phrase.has("chained", "more", "excess") or last.has("not"):
        return True
    if last.has("like", "dislike") and phrase.has("hide", "less", "like", "dislike"):
        return lead[-1].key.split()[-1] == "to"
    if phrase.has("no", "not") and any(earlier.has("not") for earlier in lead):
        return True
    if last.has("show"):
        return phrase.has("no", "not")
    return not last.has("hide", "less", "more", "excess", "no")


def _body(phrases: Sequence[Phrase], lead: Sequence[Phrase]) -> list[Phrase]:
    body: list[Phrase] = []
    for index, phrase in enumerate(phrases):
        if phrase.has(*_LINKS) or _opens_clause(phrases[index:], body, lead):
            break
        body.append(phrase)
    return body


def _opens_clause(ahead: Sequence[Phrase], body: Sequence[Phrase], lead: Sequence[Phrase]) -> bool:
    """Whether a new clause starts here, with or without punctuation to say so."""
    first, led = ahead[0], any(phrase.has(*LEADS) for phrase in lead)
    run = list(takewhile(lambda phrase: phrase.has(*LEADS, *FILLERS), ahead))
    wishes = any(phrase.has(*LEADS) for phrase in run)
    if first.has("comma", "and"):
        restarts = wishes or any(phrase.has("opener", "pronoun") for phrase in run)
        is_list = led or (len(body) <= 3 and not any(phrase.has("hinge", "bad", "good") for phrase in body))
        piece = takewhile(lambda phrase: not phrase.has("comma", *_LINKS), ahead[1:])
        comments = led and first.has("comma") and any(phrase.has("hinge", "shown") for phrase in piece)
        return not body or restarts or comments or (first.has("comma") and not is_list)
    if not body or any(phrase.has("relative") for phrase in body):
        return False
    if not led and any(phrase.has("hinge") for phrase in body) and not first.has("opener"):
        return first.has("hide", "show", "carry") and len(ahead) > 1 and ahead[1].has("pronoun")
    if first.has("opener"):
        return wishes or not led or len(run) < len(ahead)
    if not first.has(*LEADS) or first.has(*_PLACES, "hinge"):
        return False
    after = next(dropwhile(lambda phrase: phrase.has(*FILLERS, "not", "more"), ahead[1:]), None)
    if first.has("not", "no") and after and after.has(*_PLACES, "good", "bad", "hinge"):
        return False
    if first.has("not", "no", "less", "more"):
        return after is not None and not after.has(*_LINKS, *_PLACES)
    if len(body) == 1 and lead and lead[-1].has("not") and first.has("like", "dislike", "want"):
        return True
    if len(ahead) > 1 and ahead[1].has("pronoun"):
        return led or not ahead[1].has("me")
    return not led and after is not None and first.has("hide", "show", "excess")


def _ends_on_me(rest: Sequence[Phrase]) -> bool:
    return bool(rest) and rest[0].has("me") and not any(phrase.has("hinge", *_PLACES) for phrase in rest[1:])


def _split_tail(body: Sequence[Phrase], lead: Sequence[Phrase]) -> tuple[Sequence[Phrase], Sequence[Phrase]]:
    led = any(phrase.has(*LEADS) for phrase in lead)
    closers = [*FILLERS, *_PLACES, "not", "no", "less", "more"]
    if any(phrase.has("carry") for phrase in lead):
        closers += ["out", "up"]  # Only here is "out" a direction: compare "more on eating out".
    if not led:
        closers += ["hide", "excess", "foremost", "good", "bad"]
    end = len(body)
    while end and body[end - 1].has(*closers):
        end -= 1
    if end == 0 and not led and not any(phrase.has("hinge", "pronoun") for phrase in [*lead, *body]):
        end = sum(1 for _ in takewhile(lambda phrase: phrase.has("good", "bad"), body))
    for index, phrase in enumerate(body[:end]):
        if phrase.has("relative"):
            break
        # Whatever stands before "me" is most likely a verb: "snakes unsettle me".
        verb = phrase.has("hinge") or (index > 0 and not phrase.roles and _ends_on_me(body[index + 1 :]))
        if (phrase.has(*_PLACES) and " " in phrase.key) or (verb and not led):
            end = index
            while end and body[end - 1].has(*FILLERS, "not"):
                end -= 1
            break
    for index in range(len(body) - 1, end, -1):
        # The subject may come last: "it cheers me up when people sing".
        names = any(not phrase.roles for phrase in body[index + 1 :])
        if names and (body[index].has("see") or (body[index].has("relative") and not end)):
            return body[index + 1 :], body[end:index]
    return body[:end], body[end:]
