"""What one message has done to the commitments, and the lines that say so."""

from dataclasses import dataclass, field, replace
from typing import Any

from guardian.companion.commitments.book import sources_of
from guardian.companion.commitments.orders import Order
from guardian.store import Store
from guardian.store.lineage import link
from guardian.store.turns import Clarification
from policies.commitments import Commitment
from policies.memories import Memory


@dataclass
class Notebook:
    store: Store
    said: Memory
    spoken_of: list[str]
    """The uids that "it" would mean."""
    lines: list[str] = field(default_factory=list)
    """Of what was changed."""
    remarks: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    versions: list[Commitment] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)
    question: Clarification | None = None

    def write(self, version: Commitment) -> Commitment:
        is_new = version.revision == 0 and version.memory_id == self.said.id
        saved = self.store.commitments.add(replace(version, changed_by=None if is_new else self.said.id))
        self.versions.append(saved)
        self.mention(saved)
        return saved

    def mention(self, *commitments: Commitment) -> None:
        self.inputs += [source for each in commitments for source in sources_of(each)]
        self.touched += [each.uid for each in commitments]
        self.spoken_of = [each.uid for each in commitments] or self.spoken_of

    def ask(self, order: Order, text: str, asks: Any, **given: Any) -> None:
        """Only a reply's first question can be answered in a word."""
        self.remarks.append(text)
        self.inputs.append(link("memory", order.said.id))
        self.question = self.question or Clarification(asks, order.said.id, order.place, order.act, **given)
