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
class ScriptLine:
    text: str
    is_quoted: bool = False
    """Other people wrote it, or the name in it, or it sums up what they wrote."""


def of_text(text: str) -> list[ScriptLine]:
    """A line at a time, since code adds English lines to a reply in any language."""
    lines = [ScriptLine(if_foreign(each) or each) for each in text.splitlines() if each.strip()]
    return [line for line, before in zip(lines, [None, *lines], strict=False) if line != before]


def of_briefing(glance: Glance) -> list[ScriptLine]:
    briefing = glance.briefing
    items: dict[brief.BriefingPart, Sequence[Iterable[ScriptLine]]] = {
        "needs_answer": [_post(each) for each in briefing.needs_answer],
        "from_people": [_post(each.post) for each in briefing.from_people],
        "stories": [_story(each) for each in briefing.stories],
        "raised": [_post(each) for each in briefing.raised],
        "links": [_quoted(each.title or each.url) for each in briefing.links],
    }
    lines = [ScriptLine("Your briefing."), ScriptLine(brief.headline(briefing))]
    for part, first in brief.FIRST.items():
        if items[part]:
            lines += [ScriptLine(f"{brief.HEADINGS[part]}."), *(line for item in items[part][:first] for line in item)]
        if more := len(items[part][first:]):
            lines.append(ScriptLine(f"And {more} more."))
    if rest := len(briefing.rest.post_ids):
        lines.append(
            ScriptLine(f"The rest: {counted(rest, 'post')}, about {counted(briefing.rest.minutes, 'minute')} to read.")
        )
    return [*lines, ScriptLine("That is all.")]


def of_digest(digest: Digest) -> list[ScriptLine]:
    day, counts = digest.date, digest.counts
    outcomes = [
        [*of_text(each.title), ScriptLine(_OUTCOMES[each.state]), *of_text(each.told.text if each.told else "")]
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
        ScriptLine(f"Your digest for {day:%A} {day.day} {day:%B}."),
        *(of_text(digest.summary.text) if digest.summary else [ScriptLine("It has no summary.")]),
        *(line for heading, lines in parts.items() if lines for line in (ScriptLine(heading), *lines)),
        ScriptLine(f"Of {counted(counts.posts, 'post')}, Guardian raised {counts.raised} and folded {counts.folded}."),
        ScriptLine("That is all."),
    ]


def _post(item: FeedPost) -> Iterator[ScriptLine]:
    if item.verdict.action == "fold":
        yield ScriptLine("A folded post.")
    elif item.post.visibility == "direct":  # Anyone in the room would hear it.
        yield from (
            ScriptLine("A direct message, which is not read aloud, from"),
            ScriptLine(brief.name_of(item), True),
        )
    else:
        if item.post.covered_by:
            yield ScriptLine("A post behind this content warning:")
        yield from _quoted(brief.excerpt(item), by=brief.name_of(item))


def _story(story: Story) -> Iterator[ScriptLine]:
    size = f"{counted(len(story.posts), 'post')} by {counted(len(story.talkers), 'person', 'people')}"
    yield ScriptLine(
        f"{size}, behind this content warning:" if all(each.post.covered_by for each in story.posts) else f"{size}:"
    )
    yield from _quoted(story.title)
    if story.summary:
        yield ScriptLine("An AI summary of their words:")
        yield from _quoted(story.summary.text)


def _quoted(words: str, by: str = "") -> list[ScriptLine]:
    if instead := if_foreign(words):
        return [*([ScriptLine(by, True)] if by else []), ScriptLine(instead)]
    return [ScriptLine(f"{by}: {words}" if by else words, True)]
