"""The biography, and a note for each of its sentences. A change to either is made in both.

A sentence is recalled better than a paragraph, and a later fact can overtake it alone.
"""

from collections.abc import Mapping, Sequence

from guardian.clock import Clock
from guardian.limits import checked_text
from guardian.memory.editing import Editor, is_a_mend
from guardian.memory.forgetting import Forgetter
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.memories import NewMemory
from policies.memories import Memory
from policies.words import sentences_of

MAX_BIOGRAPHY_LENGTH = 2_500


class Biography:
    def __init__(self, store: Store, forgetter: Forgetter, editor: Editor, clock: Clock) -> None:
        self._store, self._forgetter, self._editor, self._clock = store, forgetter, editor, clock

    def get(self) -> Memory | None:
        return next(iter(self._store.memories.by_ids([self._store.db.state("biography") or ""])), None)

    def sentences(self) -> list[Memory]:
        """None while it has only ever had one."""
        whole = self.get()
        children = self._store.lineage.children(link("memory", whole.id)) if whole else []
        return [each for each in self._store.memories.by_ids(ids_among(children, "memory")) if each.kind == "note"]

    def write(self, text: str) -> None:
        text = checked_text(text, what="biography", limit=MAX_BIOGRAPHY_LENGTH, example="I teach in Leeds")
        store, now, sentences = self._store, self._clock.now(), list(dict.fromkeys(sentences_of(text)))
        with store.db.transaction():
            whole, notes = self.get(), self.sentences()
            if whole is None:
                whole = store.memories.add(NewMemory("profile", text, now))
                store.db.set_state("biography", whole.id)
            elif whole.text != text:
                self._editor.edit(whole, text)
            new = [each for each in sentences if each not in {note.text for note in notes}]
            for note in (each for each in notes if each.text not in sentences):
                if mended := next((each for each in new if is_a_mend(note.text, each)), None):
                    self._editor.edit(note, mended)
                    new.remove(mended)
                else:
                    self._forgetter.forget([note])
            for sentence in new if notes or len(sentences) > 1 else ():
                store.memories.add(NewMemory("note", sentence, now, sources=[link("memory", whole.id)]))

    def reword(self, note: Memory, text: str) -> None:
        """The note keeps its id, with the first sentence of the text."""
        if whole := self.get():
            self._editor.edit(note, sentences_of(text)[0])
            self.write(_replaced(whole.text, {note.text: text}))

    def leave_out(self, notes: Sequence[Memory]) -> None:
        if notes and (whole := self.get()):
            if text := _replaced(whole.text, {note.text: "" for note in notes}):
                self.write(text)
            else:
                self._forgetter.forget([whole])

    def put_back(self, parts: Sequence[Memory], as_it_was: str) -> None:
        """In their old places, unless it has been rewritten since."""
        whole = self.get()
        is_as_left = whole is None or whole.text == _replaced(as_it_was, {each.text: "" for each in parts})
        self.write(" ".join(each.text for each in (whole, *parts)) if whole and not is_as_left else as_it_was)


def _replaced(text: str, changes: Mapping[str, str]) -> str:
    lines = ([changes.get(each, each) for each in sentences_of(line)] for line in text.splitlines())
    return "\n".join(" ".join(filter(None, line)) for line in lines).strip()
