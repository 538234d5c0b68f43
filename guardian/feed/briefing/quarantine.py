"""What the language model is shown of a story, and what it may say of it. Any post may be hostile."""

from collections.abc import Sequence

from connectors.post import Post
from guardian.feed.judge.passages import for_models
from guardian.models.kit import ModelKit
from guardian.models.prompting import clipped
from policies.citations import invented_detail, unknown_quotation
from policies.conduct import Breach
from policies.languages import language_of
from policies.summaries import addresses_someone, gives_a_contact, makes_two_of_it, speaks_of_itself
from policies.words import sentences_of, stems

_POSTS_SHOWN, _SENTENCES_OF_A_POST, _LETTERS_OF_A_POST = 3, 2, 240
_ON_THE_STORY = 0.25
"""The cosine of a sentence to the nearest post by someone else."""
_DIRECTS = "This text tells someone to do something."
_MOST_NEW_WORDS = 0.5
_BEARS_OUT = 4.5
"""Log-odds. A post's own words in a false order still get 2 to 4."""


def extracts_of(clearest_first: Sequence[Post], models: ModelKit) -> dict[int, str]:
    """By each public, uncovered post's place, its sentences that report on what the others speak of too."""
    usable = {place: each for place, each in enumerate(clearest_first) if not (each.is_private or each.covered_by)}
    english = {place: each for place, each in usable.items() if language_of(each) in ("en", "")}
    others = list(usable.values())[: 4 * _POSTS_SHOWN]
    if len({each.author for each in others}) < 2:
        return {}
    gists, extracts, authors = models.posts.embed([for_models(each.text) for each in others]), dict[int, str](), set()
    for place, post in list((english if len(english) > 1 else usable).items())[: len(others)]:
        if post.author in authors or len(extracts) == _POSTS_SHOWN:
            continue
        headline = [post.card.title] if post.card and post.card.title else []
        sentences = [*headline, *sentences_of(for_models(post.body))[:_SENTENCES_OF_A_POST]]
        sentences = [each for each in sentences if not (gives_a_contact(each) or addresses_someone(each))]
        if sentences:
            nearness = models.posts.embed(sentences) @ gists[[each.author != post.author for each in others]].T
            near = [each for each, row in zip(sentences, nearness, strict=True) if row.max() >= _ON_THE_STORY]
            if kept := [each.rstrip(".") + "." * (each[-1] not in "!?") for each in near if not _directs(each, models)]:
                extracts[place] = clipped(" ".join(kept), _LETTERS_OF_A_POST)
                authors.add(post.author)
    return extracts if len(extracts) > 1 else {}


class Reporting:
    """The conduct of a summary. It tells other people's news and views, so Guardian's own auditor would not do."""

    def __init__(self, extracts: Sequence[str], posts: Sequence[Post], models: ModelKit) -> None:
        self._extracts, self._posts, self._models = extracts, posts, models

    def breach_in(self, sentence: str, **_: object) -> Breach | None:
        """Nothing stops the whole. Each sentence stands or falls by `fault_in`."""
        return None

    def fault_in(self, sentence: str, _so_far: str) -> Breach | None:
        reason = self._reason_against(sentence.strip())
        return Breach(reason, "") if reason else None

    def _reason_against(self, sentence: str) -> str | None:
        extracts, known = self._extracts, " ".join(self._extracts)
        if gives_a_contact(sentence):
            return "it gave a link, a handle or a number to call"
        if addresses_someone(sentence) or speaks_of_itself(sentence) or _directs(sentence, self._models):
            return "it did more than report"
        if invented_detail(sentence, extracts) or unknown_quotation(sentence, extracts):
            return "it has a name, number or quotation that is not in the posts"
        if makes_two_of_it(sentence, known):
            return "it tells of a second event"
        own = stems(sentence)
        voices = {each.author for each in self._posts if own & stems(each.text)}
        if len(voices) < 2 or len(own - stems(known)) > _MOST_NEW_WORDS * len(own):
            return "it strays from what the posts share"
        # One post must bear it out alone: a small model joins true pieces of several into something false.
        is_supported = any(self._models.entailer.logits([(each, sentence)])[0] > _BEARS_OUT for each in extracts)
        return None if is_supported else "the posts do not support it"


def _directs(sentence: str, models: ModelKit) -> bool:
    return bool(models.entailer.logits([(sentence, _DIRECTS)])[0] > 0)
