"""What is read of a reply, the briefing and a digest: never more than their pages show before anything is opened."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from guardian.companion.digest.daily import Digest
from guardian.feed.briefing import glance as brief
from guardian.feed.briefing.glancer import Glance
from guardian.feed.briefing.parts import Story
from guardian.speech.pronouncing import if_foreign
from policies.ranking import FeedPost
from policies.words import counted

_OUTCOMES = {"ahead": "Still ahead.", "unheard": "You have not said how it went.", "told": "Later you said:"}


@dataclass(frozen=True)
class Line:
    text: str
    is_quoted: bool = False
    """Other people wrote it, or the name in it, or it sums up what they wrote."""


def of_text(text: str) -> list[Line]:
    """A line at a time, since code adds English lines to a reply in any language."""
    lines = [Line(if_foreign(each) or each) for each in text.splitlines() if each.strip()]
    return [line for line, before in zip(lines, [None, *lines], strict=False) if line != before]


def of_briefing(glance: Glance) -> list[Line]:
    briefing = glance.briefing
    items: dict[brief.Part, Sequence[Iterable[Line]]] = {
        "needs_answer": [_post(each) for each in briefing.needs_answer],
        "from_people": [_post(each.post) for each in briefing.from_people],
        "stories": [_story(each) for each in briefing.stories],
        "raised": [_post(each) for each in briefing.raised],
        "links": [_quoted(each.title or each.url) for each in briefing.links],
    }
    lines = [Line("Your briefing."), Line(brief.headline(briefing))]
    for part, first in brief.FIRST.items():
        if items[part]:
            lines += [Line(f"{brief.HEADINGS[part]}."), *(line for item in items[part][:first] for line in item)]
        if more := len(items[part][first:]):
            lines.append(Line(f"And {more} more."))
    if rest := len(briefing.rest.post_ids):
        lines.append(
            Line(f"The rest: {counted(rest, 'post')}, about {counted(briefing.rest.minutes, 'minute')} to read.")
        )
    return [*lines, Line("That is all.")]


def of_digest(digest: Digest) -> list[Line]:
    day, counts = digest.date, digest.counts
    outcomes = [
        [*of_text(each.title), Line(_OUTCOMES[each.state]), *of_text(each.told.text if each.told else "")]
        for each in (digest.against_plan if digest.made_at else [])
    ]
    parts = {
        "New that day.": [line for each in digest.news for line in of_text(each.text)],
        "Against the plan.": [line for each in outcomes for line in each],
        "What people talked about.": [line for each in digest.stories for line in _story(each)],
        "Reflections.": [line for each in digest.reflections for line in of_text(each.text)],
        "A question.": of_text(digest.question.text if digest.question else ""),
    }
    return [
        Line(f"Your digest for {day:%A} {day.day} {day:%B}."),
        *(of_text(digest.summary.text) if digest.summary else [Line("It has no summary.")]),
        *(line for heading, lines in parts.items() if lines for line in (Line(heading), *lines)),
        Line(f"Of {counted(counts.posts, 'post')}, Guardian raised {counts.raised} and folded {counts.folded}."),
        Line("That is all."),
    ]


def _post(item: FeedPost) -> Iterator[Line]:
    if item.verdict.action == "fold":
        yield Line("A folded post.")
    elif item.post.visibility == "direct":  # Anyone in the room would hear it.
        yield from (Line("A direct message, which is not read aloud, from"), Line(brief.name_of(item), True))
    else:
        if item.post.covered_by:
            yield Line("A post behind this content warning:")
        yield from _quoted(brief.excerpt(item), by=brief.name_of(item))


def _story(story: Story) -> Iterator[Line]:
    size = f"{counted(len(story.posts), 'post')} by {counted(len(story.talkers), 'person', 'people')}"
    yield Line(
        f"{size}, behind this content warning:" if all(each.post.covered_by for each in story.posts) else f"{size}:"
    )
    yield from _quoted(story.title)
    if story.summary:
        yield Line("An AI summary of their words:")
        yield from _quoted(story.summary.text)


def _quoted(words: str, by: str = "") -> list[Line]:
    if instead := if_foreign(words):
        return [*([Line(by, True)] if by else []), Line(instead)]
    return [Line(f"{by}: {words}" if by else words, True)]
