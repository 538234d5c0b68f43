"""What the log's entries were written from, in the words that the record has for it now."""

from collections.abc import Sequence
from dataclasses import dataclass

from guardian.models.prompting import clipped
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.outputs import Output
from policies.disclosure import Disclosure


@dataclass(frozen=True)
class Input:
    kind: str
    text: str
    address: str
    disclosure: Disclosure | None = None


def inputs_of(outputs: Sequence[Output], store: Store) -> dict[str, Input]:
    """By link. What is forgotten is missing."""
    links, found = {each for output in outputs for each in output.inputs}, {}
    for memory in store.memories.by_ids(ids_among(links, "memory")):
        shown = Input(memory.kind, clipped(memory.quoted), f"/memory/{memory.id}", memory.disclosure)
        found[link("memory", memory.id)] = shown
    for logged in store.outputs.by_ids(ids_among(links, "output")):
        if not logged.forgotten:
            shown = Input("output", clipped(logged.text), f"/log/{logged.id}", logged.disclosure)
            found[link("output", logged.id)] = shown
    for value_id in ids_among(links, "value"):
        for latest in store.values.history(value_id)[-1:]:
            found[link("value", value_id)] = Input("value", latest.statement, f"/values#value-{value_id}")
    for stored in store.posts.by_ids(ids_among(links, "post")):  # It may be folded by now, so its words are not shown.
        found[link("post", stored.id)] = Input("post", f"@{stored.post.author}", f"/feed/{stored.id}")
    return found
