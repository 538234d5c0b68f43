"""A message as it was understood, and what code has to say to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from guardian.models.prompting import clipped
from guardian.store.turns import Attachments, LooseEnds
from policies.meaning import Act, Clause, Role
from policies.memories import Memory
from policies.ranking import FeedPost


@dataclass(frozen=True)
class Heard:
    said: Memory
    clauses: Sequence[Clause]
    earlier: Sequence[Memory] = ()
    """The conversation so far."""
    last: Attachments = field(default_factory=Attachments)
    """What came with the reply just before it."""

    def all_of(self, *acts: Act) -> list[Clause]:
        return [each for each in self.clauses if each.act in acts]

    def words(self, clause: Clause, role: Role | None = None) -> str:
        return clause.said(role, self.said.text) if role else clause.words(self.said.text)

    def without(self, *clauses: Clause) -> "Heard":
        return replace(self, clauses=[each for each in self.clauses if each not in clauses])


@dataclass(frozen=True)
class Answer:
    text: str
    """Holds the user's words and counts from the record, and never a poster's: posts come beside it."""
    memories: Sequence[Memory] = ()
    inputs: Sequence[str] = ()
    """Links to anything else that it repeats."""
    attached: Attachments = field(default_factory=Attachments)


def with_posts(text: str, posts: Sequence[FeedPost], inputs: Sequence[str] = ()) -> Answer:
    return Answer(text, inputs=inputs, attached=Attachments(post_ids=tuple(each.id for each in posts)))


def as_one(answers: Sequence[Answer]) -> Answer:
    """A line for each. Where several attach the same kind of thing, the last counts."""
    attached, thread = Attachments(), LooseEnds()
    for each in answers:
        thread = replace(thread, **{name: value for name, value in vars(each.attached.thread).items() if value})
        attached = replace(attached, **{name: value for name, value in vars(each.attached).items() if value})
    return Answer(
        "\n".join(dict.fromkeys(each.text for each in answers if each.text)),
        list(dict.fromkeys(memory for each in answers for memory in each.memories)),
        list(dict.fromkeys(source for each in answers for source in each.inputs)),
        replace(attached, thread=thread),
    )


def quoted(memories: Sequence[Memory]) -> str:
    return " ".join(f"“{clipped(each.text)}”" for each in memories)
