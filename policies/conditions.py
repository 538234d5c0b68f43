"""Whether a post falls under a reading, and why. The judge answers for subjects, and all else is looked up."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from connectors.post import Post
from policies.languages import language_name, language_of
from policies.lettering import SHORTEST_TELLING, says
from policies.pictures import picture_name
from policies.values import Description, Form, Reading
from policies.wording import FORMS, share_of


class Arrival(NamedTuple):
    """How a post came. Handles are in lower case, with a domain even on the user's own server."""

    handle: str
    boosters: tuple[str, ...] = ()
    direct: bool = True
    """It came by itself, whether or not someone also boosted it."""
    by_stranger: bool = False
    """The user does not follow its author. False while that is not known."""
    to_stranger: bool = False
    """It answers someone whom the user does not follow."""


class Judgement(NamedTuple):
    """The judge's answer to `Reading.judged`."""

    matches: bool
    exception: str | None = None
    taught: bool = False
    """It follows a correction of a similar post."""
    in_doubt: bool = False
    """It does not rule a match out."""


@dataclass(frozen=True)
class Ruling:
    outcome: Literal["outside", "met", "judged", "excepted", "waiting"]
    """`met` needs no judge, `judged` rests on its score, and `waiting` waits for one."""
    why: str = ""
    """For `met` and `excepted`. It quotes the value, and never the post."""


OUTSIDE, WAITING = Ruling("outside"), Ruling("waiting")


def _shows(*kinds: str) -> Callable[[Post, Arrival], bool]:
    return lambda post, _: any(each.kind in kinds for each in post.media)


_IS: dict[Form, Callable[[Post, Arrival], bool]] = {
    "boost": lambda _, came: bool(came.boosters) and not came.direct,
    "reply": lambda post, _: post.reply_to is not None,
    "thread": lambda post, _: post.reply_to is not None and post.reply_to_author_id == post.author_id,
    "reply_to_stranger": lambda post, came: came.to_stranger and post.reply_to_author_id != post.author_id,
    "stranger": lambda _, came: came.by_stranger,
    "quote": lambda post, _: post.is_quote,
    "poll": lambda post, _: bool(post.poll),
    "picture": _shows("image"),
    "video": _shows("video", "gifv"),
    "gif": _shows("gifv"),
    "audio": _shows("audio"),
    "no_alt": lambda post, _: any(not each.description.strip() for each in post.media),
    "warning": lambda post, _: bool(post.warning),
    "link": lambda post, _: bool(post.links),
    "bot": lambda post, _: post.by_bot,
}


def rule_on(reading: Reading, post: Post, came: Arrival, judged: Judgement | None) -> Ruling:
    """`judged` is None until the judge has answered. What is not known never folds a post."""
    facts = _facts(reading, post, came, wholly=reading.action == "fold")
    if facts is None or not _is_drawn(post, reading.share):
        return OUTSIDE
    said = _said(reading, post, judged, loosely=_goes_by_own_words(reading, post, judged))
    is_judged = bool(reading.subject and judged and judged.matches)
    fits = said or is_judged or not (reading.subject or reading.words)
    if not fits and (judged or not reading.subject):
        return OUTSIDE
    for exception in reading.spared:
        if why := _spares(exception, reading, post, came, judged):
            # "Only English" is not about English posts, so it gives no reason for each of them.
            return Ruling("excepted", _sentence(why)) if fits and not reading.is_of_every_post else OUTSIDE
    if not said and judged is None and reading.judged.subject:
        return WAITING
    if is_judged and not any(says(_all_words(post), each) for each in reading.words):
        return Ruling("judged")
    facts = [*said, *facts] or [_unlike(reading, post)]
    thinned = [f"is among the {share_of(reading.share)} that this value takes"] if reading.share < 1 else []
    return Ruling("met", _sentence([*facts, *thinned]))


def concerns(reading: Reading, post: Post, came: Arrival) -> bool:
    """Whether the judge's answer can change what the value does with this post."""
    answers = (Judgement(matches, taught=True) for matches in (True, False))
    yes, no = (rule_on(reading, post, came, each).outcome in ("met", "judged") for each in answers)
    return yes != no


def is_open_to_pictures(reading: Reading, post: Post, came: Arrival) -> bool:
    """Whether a picture that nobody has looked at could bring the post under a reading that folds."""
    if not (reading.subject or reading.words) or not _is_drawn(post, reading.share):
        return False
    is_spared = any(_spares(each, reading, post, came, None) for each in reading.spared)
    return not is_spared and _facts(reading, post, came, wholly=True) is not None


def _facts(wanted: Description, post: Post, came: Arrival, *, wholly: bool, in_doubt: bool = False) -> list[str] | None:
    """What is so of the post, for each part but its words. None if a part does not fit."""
    parts = []
    if wanted.people or wanted.boosters:
        parts.append(_who(wanted, came, wholly=wholly))
    if wanted.forms:
        found = [FORMS[form].said for form in wanted.forms if _IS[form](post, came)]
        parts.append(found if not wanted.all_forms or len(found) == len(wanted.forms) else [])
    if wanted.sites:
        parts.append([f"links to {site}" for site in wanted.sites if _links_to(post, site)][:1])
    if wanted.languages and all(parts):
        language = language_of(post)
        known = [f"is in {language_name(language)}"] if language in wanted.languages else []
        parts.append(["is in no language that Guardian can tell"] if not language and in_doubt else known)
    return [fact for part in parts for fact in part] if all(parts) else None


def _who(wanted: Description, came: Arrival, *, wholly: bool) -> list[str]:
    """With `wholly`, a boost counts only if the post would not have come without it."""
    if _is_among(came.handle, wanted.people):
        return [f"is by @{came.handle}"]
    named = [each for each in came.boosters if _is_among(each, wanted.boosters)]
    came_anyway = came.direct or len(named) < len(came.boosters)
    return [f"was boosted by @{named[0]}"] if named and not (wholly and came_anyway) else []


def _is_among(handle: str, people: Sequence[str]) -> bool:
    name, _, server = handle.partition("@")
    return handle in people or name in people or f"*@{server}" in people


def _links_to(post: Post, site: str) -> bool:
    links = (*post.links, *(post.quote.links if post.quote else ()))
    hosts = [f".{_host(link)}" for link in links]
    return any(host.endswith(f".{site.removeprefix('www.')}") if "." in site else f".{site}." in host for host in hosts)


def _host(link: str) -> str:
    try:
        return (urlsplit(link).hostname or "").rstrip(".")
    except ValueError:
        return ""


def _goes_by_own_words(reading: Reading, post: Post, judged: Judgement | None) -> bool:
    """An everyday word may be meant otherwise, as in "it doesn't work", unless the post has it as a name or hashtag."""
    word = reading.subject
    if reading.strength == "mild" or reading.examples:
        return False
    if reading.strict or len(word) >= SHORTEST_TELLING or not (word.isalpha() and word.islower()):
        return True
    text = _all_words(post)
    is_marked = re.search(rf"\b(?:{word.title()}|{word.upper()})\b", text) or says(text, f"#{word}", is_a_name=False)
    return bool(is_marked or (judged and judged.in_doubt))


def _said(wanted: Description, post: Post, judged: Judgement | None, *, loosely: bool = True) -> list[str]:
    """A subject may be a name, so its own words count too, until a correction says otherwise."""
    overruled = bool(judged and judged.taught and not judged.matches)
    subject = [wanted.subject] if wanted.subject and wanted.kind == "subject" and loosely and not overruled else []
    for each in (*wanted.words, *subject):
        if says(_written(post), each, is_a_name=each in wanted.words):
            return [f"says “{each}”"]
        for picture in post.pictures if post.picture_words else ():
            if says(picture.words, each, is_a_name=each in wanted.words):
                return [f"says “{each}” in {picture_name(post, picture.number)}, as read by AI"]
    return []


def _all_words(post: Post) -> str:
    return "\n".join([_written(post), *(words for _, words in post.picture_words)])


def _written(post: Post) -> str:
    unwritten = post.tags + post.quote.tags if post.quote else post.tags
    return "\n#".join((post.text, *unwritten))


def _spares(exception: Description, reading: Reading, post: Post, came: Arrival, judged: Judgement | None) -> list[str]:
    folds = reading.action == "fold"
    facts = _facts(exception, post, came, wholly=not folds, in_doubt=folds)
    if facts is None or not (exception.subject or exception.words):
        return facts or []
    said = _said(exception, post, judged if reading.spares_matches else None)
    if not said and exception.subject and judged:
        fits = judged.matches if reading.spares_matches else judged.exception == exception.subject
        said = [f"{'has the tone' if exception.kind == 'tone' else 'is about'} “{exception.subject}”"] * fits
    return [*said, *facts] if said else []


def _unlike(reading: Reading, post: Post) -> str:
    """Why a value that covers every post covers this one."""
    language = language_of(post) if any(each.languages for each in reading.spared) else ""
    if language and not any(language in each.languages for each in reading.spared):
        return f"is in {language_name(language)}"
    return "fits none of the value's exceptions" if reading.spared else "is a post, and the value covers every one"


def _is_drawn(post: Post, share: float) -> bool:
    """By lot, but the same lot each time."""
    return (
        share >= 1 or int.from_bytes(hashlib.blake2b(post.status_id.encode(), digest_size=4).digest()) < share * 2**32
    )


def _sentence(facts: Sequence[str]) -> str:
    return f"It {' and '.join(facts)}."
