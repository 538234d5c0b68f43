"""Works out what each clause asks for, and which of them the sentence is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import dropwhile

from guardian.feed.reading.clauses import FILLERS, LEADS, Clause
from guardian.feed.reading.phrases import Phrase, join


class Force(IntEnum):
    """How plainly a clause asks for something."""

    NONE = 0
    FEELING = 1  # "I love birds"
    WANT = 2  # "I want birds"
    AMOUNT = 3  # "More birds"
    ORDER = 4  # "Show me birds"


@dataclass(frozen=True)
class Wish:
    clause: Clause
    sign: int
    """1 for more of the subject, -1 for less, 0 if the cues do not say."""
    force: Force
    subject: str
    handles: tuple[str, ...]
    exceptions: tuple[str, ...] = ()
    mixed: bool = False
    """The sentence also asks for the opposite."""

    @property
    def names_something(self) -> bool:
        return bool(self.subject or self.handles)

    @property
    def is_tidy(self) -> bool:
        return len(self.subject.split()) <= 3

    @property
    def _runs_on(self) -> bool:
        """Unknown words lead up to the wish, and may reverse it: "it would be madness to hide…"."""
        return "runs on" in self.clause.link and not self.clause.has("miss")

    @property
    def is_certain(self) -> bool:
        """Whether the cues leave no room for an idiom that they missed, as in "I wish people would drop it"."""
        if self.force <= Force.NONE or self.force == Force.WANT or self._runs_on:
            return False
        has_cues = any(phrase.has(*LEADS, "hinge", "hidden", "out") for phrase in self.clause.subject)
        return self.force >= Force.AMOUNT or self.is_tidy or not has_cues


def main_wish(clauses: Sequence[Clause]) -> Wish:
    wishes = [_wish(clause) for clause in clauses] or [_wish(Clause(frozenset(), (), (), ()))]
    main = max(wishes, key=lambda wish: _priority(wish, wishes))
    position = wishes.index(main)
    before, after = wishes[:position], wishes[position + 1 :]
    if not main.names_something:
        # "Keep it out of my feed" points at something nearby, most often at what the user has feelings about.
        nearby = [wish for wish in [*reversed(before), *after] if wish.names_something and not _excepts(wish, main)]
        if source := max(nearby, key=lambda wish: bool(wish.force or wish.clause.tail), default=None):
            main = replace(main, subject=source.subject, handles=source.handles)
            before, after = ([wish for wish in side if wish is not source] for side in (before, after))
    for other in [*before, *after]:
        main = _combine(main, other, follows=other in after)
    return main


def _priority(wish: Wish, wishes: Sequence[Wish]) -> tuple[bool, int, bool]:
    clause = wish.clause
    # A reason, or a clause that carves something out of an earlier wish, is not the wish itself.
    earlier = [other for other in wishes[: wishes.index(wish)] if other.force >= Force.WANT]
    carves = "but" in clause.link and wish.names_something and any(other.force >= Force.AMOUNT for other in earlier)
    aside = carves or bool(clause.link & {"except", "granted"}) or ("because" in clause.link and bool(earlier))
    concludes = "so" in clause.link and wish.force == Force.ORDER and not clause.has("opener")
    return not aside, min(wish.force, Force.AMOUNT), "but" in clause.link or concludes


def _excepts(other: Wish, main: Wish) -> bool:
    clause = other.clause
    if "except" in clause.link:
        return True
    if other.sign == main.sign or (clause.has("less", "more") and not clause.has("still")):
        return False
    hedged = "but" in clause.link and bool(other.sign or other.handles or clause.has("carry"))
    return hedged or clause.has("still") or (clause.has("not") and other.force == Force.NONE and not clause.tail)


def _combine(main: Wish, other: Wish, *, follows: bool) -> Wish:
    if follows and main.force == Force.FEELING and "but" in other.clause.link and not other.sign:
        return replace(main, sign=0)  # "I love chess, but…" is taken back by words that the cues do not know.
    if not other.names_something:
        if follows and "except" in other.clause.link and other.clause.has("feed") and main.force == Force.FEELING:
            return replace(main, sign=-1)  # "I love my job, but not in my feed."
        contradicts = other.force >= Force.AMOUNT and other.sign == -main.sign and not other.clause.link
        return replace(main, sign=0) if contradicts else main
    if follows and _excepts(other, main):
        named = [*(f"@{handle}" for handle in other.handles), *filter(None, [other.subject])]
        return replace(main, exceptions=(*main.exceptions, *named))
    if other.force < Force.AMOUNT or other.clause.link & {"because", "granted"}:
        return main
    if other.sign == -main.sign:
        return replace(main, mixed=True)
    subjects = dict.fromkeys(filter(None, [main.subject, other.subject]))
    return replace(main, subject=", ".join(subjects), handles=main.handles + other.handles)


def _wish(clause: Clause) -> Wish:
    handles = tuple(dict.fromkeys(p.text[1:].lower().removesuffix("'s") for p in clause.subject if p.has("handle")))
    subject = join(_trim([phrase for phrase in clause.subject if not phrase.has("handle")]))
    interjection = not clause.subject and [phrase.key for phrase in clause.lead + clause.tail] in (["no"], ["yes"])
    force = Force.FEELING if interjection else _force(clause)
    return Wish(clause, _sign(clause) if force else 0, force, subject, handles)


def _trim(phrases: list[Phrase]) -> list[Phrase]:
    phrases = list(dropwhile(lambda phrase: phrase.has(*FILLERS, "relative"), phrases))
    return list(dropwhile(lambda phrase: phrase.has(*FILLERS), reversed(phrases)))[::-1]


def _force(clause: Clause) -> Force:
    if clause.has("unsure"):
        return Force.NONE
    placed = clause.has("carry") and any(phrase.has("out", "up") for phrase in clause.tail)
    if placed or any(p.has("hide", "show") for p in clause.lead) or any(p.has("hidden", "shown") for p in clause.tail):
        return Force.ORDER
    if clause.tail and not any(phrase.has(*LEADS) for phrase in clause.lead):
        if clause.has("hinge", "good", "bad") or any(
            phrase.has("me") or not phrase.roles for phrase in clause.tail[:2]
        ):
            return Force.FEELING if clause.has("good", "bad", "excess") else Force.NONE
        if clause.has("foremost"):
            return Force.AMOUNT
    if clause.has("see") and clause.has("want", "not"):
        return Force.ORDER
    if clause.has("less", "more", "no", "excess", "hide"):
        return Force.AMOUNT
    if clause.has("like", "dislike"):
        return Force.FEELING
    return Force.WANT if clause.has("want") else Force.NONE


def _sign(clause: Clause) -> int:
    """Signs multiply: "hate" and "missing" make a wish for more."""
    if clause.has("miss") and not clause.has("not", "no", "like", "dislike", "want", "less"):
        return 1  # Whatever else is said about missing something, it is seldom a wish to.
    if clause.has("excess"):
        return -1  # Both "too much news" and "I don't want too much news".
    against = sum(phrase.has("hide", "less", "dislike") for phrase in clause.lead)
    tail_roles = ["hidden", "bad"] if clause.has("good", "bad") else ["hidden", "less", "hide"]
    if clause.has("carry"):
        tail_roles.append("out")
    # A tail repeats a lead more often than it cancels one: "filter it out of my feed".
    if not any(p.has("hide", "less") for p in clause.lead) and any(p.has(*tail_roles) for p in clause.tail):
        against += 1
    # Negations count once, since many languages double them: "no quiero nada".
    return -1 if (against + clause.has("not", "no")) % 2 else 1
