"""An edit changes a memory in place. Of what was written from it, only what depended on the edited words goes."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from guardian.memory.forgetting import Forgetter
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.outputs import Output
from policies.memories import Memory
from policies.words import key_words, sentences_of, stems


class Editor:
    def __init__(self, store: Store, forgetter: Forgetter) -> None:
        self._store, self._forgetter = store, forgetter

    def edit(self, old: Memory, text: str) -> None:
        """What Guardian wrote becomes the user's own."""
        store, itself = self._store, link("memory", old.id)
        with store.db.transaction():
            doomed = set(self._repeating(old, text))
            if not _says_no_less(old.text, text):
                doomed |= set(self._resting_on(itself))
            doomed |= set(self._forgetter.log_entries_of([itself]))
            waiting = list(doomed)
            while waiting:
                found = set(self._resting_on(waiting.pop())) - doomed - {itself}
                doomed |= found
                waiting += found
            store.memories.reword(old, text)
            self._forgetter.remove(list(doomed), edited=[old.id])

    def _repeating(self, old: Memory, text: str) -> Iterator[str]:
        """The texts that came of it, however remotely, and have a word that it loses and their other sources lack."""
        store, lost = self._store, _terms(old.text) - _terms(text)
        family = store.lineage.with_descendants([link("memory", old.id)])
        for output in store.outputs.by_ids(ids_among(family, "output")):
            if repeated := lost & _terms(output.text):
                others = store.memories.by_ids(set(ids_among(output.inputs, "memory")) - {old.id})
                if repeated.difference(*(_terms(each.text) for each in others if not each.log_id)):
                    yield link("output", output.id)

    def _resting_on(self, source: str) -> Iterator[str]:
        """What Guardian wrote straight from it, and the log's entry for that."""
        store, children = self._store, self._store.lineage.children(source)
        written = [
            link("memory", each.id) for each in store.memories.by_ids(ids_among(children, "memory")) if each.log_id
        ]
        yield from written + self._forgetter.log_entries_of(written)
        for output in store.outputs.by_ids(ids_among(children, "output")):
            if not _had_only_in_view(output, source):
                yield link("output", output.id)


def is_a_mend(old: str, new: str) -> bool:
    """Only punctuation, capitals, or one letter in a word are different."""
    before, after = (re.findall(r"\w+", text.casefold()) for text in (old, new))
    return len(before) == len(after) and all(map(_is_spelt_alike, before, after))


def _is_spelt_alike(word: str, other: str) -> bool:
    if word == other or not (word + other).isalpha():
        return word == other
    shared = sum(block.size for block in SequenceMatcher(None, word, other).get_matching_blocks())
    return max(len(word), len(other)) - shared <= 1


def _says_no_less(old: str, new: str) -> bool:
    return is_a_mend(old, new) or set(sentences_of(old)) <= set(sentences_of(new))


def _terms(text: str) -> set[str]:
    """Its telling words and numbers, as they are spelt and as stems."""
    return {word for word in key_words(text) if stems(word) or not word.isalpha()} | stems(text)


def _had_only_in_view(output: Output, source: str) -> bool:
    """A reply's prompt has all the turns before it. It answers the newest, and its memory cites what it recalled."""
    turns = [link("memory", each) for each in sorted(ids_among(output.inputs, "memory"), key=int)]
    return output.purpose == "chat" and source in turns[:-1]
