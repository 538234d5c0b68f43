"""The model's part of a reply: to what was told, to a question, or a draft."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from guardian.companion.chat.answer import Heard
from guardian.companion.chat.prompt import Prompter, ReplyKind, kind_of
from guardian.companion.chat.recall import Recall, Recalled
from guardian.companion.facts import Facts
from guardian.companion.safety import Safeguard
from guardian.mind.grounding import invented_number, not_an_answer
from guardian.models.generate import LoggedModel, Piece, ReplyCheck, Request
from guardian.models.types import Entailer
from guardian.store.lineage import link
from policies.conduct import Breach
from policies.disclosure import FIXED_TEXT, Disclosure, Generated
from policies.languages import likely_language
from policies.meaning import POSSIBLE, TALKING, TELLING, Clause
from policies.memories import Memory

_NOT_REMEMBERED = "I don't know: I don't remember you telling me that. If you tell me now, I will keep it."
_UNSURE = "I don't know for sure."
_THE_CLOSEST = "The closest that you have told me is:"
_FROM_A_FILE = "I looked in an imported file, whose words may not be yours. Check the memories shown with this reply."
_ANOTHER_QUESTION = Breach("it asked one question too many", "", spares_the_rest=True)
_WORDS_WORTH_A_REPLY = 9
"""Of what is told beside a request. A short reason, such as "she's ill", needs none."""


@dataclass(frozen=True)
class Talked:
    whole: Generated
    memories: Sequence[Memory] = ()
    written_id: str | None = None
    """None if the model had no part in it."""


def wants_a_reply(left: Heard, *, is_answered: bool, has_acted: bool) -> bool:
    """`left` is what code has not dealt with."""
    if not is_answered or left.all_of(*TALKING, "agenda"):
        return True
    told = sum(len(left.words(each).split()) for each in left.all_of(*TELLING))
    return told >= (_WORDS_WORTH_A_REPLY if has_acted else 1)


class Talker:
    def __init__(
        self, model: LoggedModel, entailer: Entailer, recall: Recall, prompter: Prompter, facts: Facts
    ) -> None:
        self._model, self._entailer, self._recall = model, entailer, recall
        self._prompter, self._facts = prompter, facts

    def reply(self, heard: Heard, left: Heard, *, has_acted: bool) -> Generator[Piece, None, Talked]:
        self._model.prepare()
        kind, most = kind_of(left.clauses), self._prompter.notes_wanted()
        asking = left.all_of("recall", "ask", "agenda") if kind in ("recall", "ask") else []
        asking += [each for each in left.all_of("advise") if kind == "advise" and each.chance("recall") >= POSSIBLE]
        if asking:
            clause = max(asking, key=lambda each: each.chance("recall", "agenda"))
            found = self._recall.for_a_question(heard, clause, most)
            may_be_general = clause.chance("ask", "advise") >= 2 * POSSIBLE
            if found.likely_answers or (kind == "recall" and (found.closest or not may_be_general)):
                return (yield from self._from_memory(heard, asking, found))
        if kind in ("recall", "ask"):
            kind, found = "ask", Recalled([])
        elif kind == "advise":
            found = self._recall.for_advice(heard.said, most)
        else:
            found = self._recall.for_talk(heard.said, self._prompter.in_view(heard), most)
        request = replace(self._prompter.request(heard, kind, found.memories), follows_an_act=has_acted)
        safeguard = Safeguard(self._facts.for_safety() if kind in ("advise", "talk") else [], heard.said.text)
        written = yield from self._model.stream(self._guarded(request, kind, heard, safeguard))
        talked = _talked(written, found)
        if kind in ("ask", "write"):  # It may be a recipe. It is left whole, since it may be for anyone.
            allergies = [each for each in self._facts.for_safety() if each.attribute == "allergy"]
            return (yield from self._with(talked, *Safeguard(allergies, heard.said.text).warning(written.text)))
        return (yield from self._with(talked, *safeguard.warning(heard.said.text))) if kind == "advise" else talked

    def _from_memory(self, heard: Heard, asking: Sequence[Clause], found: Recalled) -> Generator[Piece, None, Talked]:
        said = heard.said
        if not found.memories:  # With nothing to go on, a small model guesses or lectures.
            written = self._model.say("chat", _NOT_REMEMBERED, [link("memory", said.id)])
            yield Piece(written.text, written.disclosure)
            return Talked(written)
        question = " ".join(map(heard.words, asking))
        notes = self._prompter.notes(said, found.memories)

        def fault_in(sentence: str) -> str | None:
            if likely_language(f"{question} {sentence}") != "en":  # The entailment model reads English.
                return invented_number(sentence, [*notes, question])
            return not_an_answer(sentence, question, notes, self._entailer)

        request = self._prompter.request(heard, "recall", found.memories)
        written = yield from self._model.stream(request, ReplyCheck(fault_in, _no_answer(found)))
        talked = _talked(written, found)
        is_from_a_file = any(each.is_imported for each in found.memories)
        return (yield from self._with(talked, _FROM_A_FILE * is_from_a_file, []))

    def _guarded(self, request: Request, kind: ReplyKind, heard: Heard, safeguard: Safeguard) -> Request:
        has_just_asked = any(each.text.rstrip().endswith("?") for each in heard.earlier[-3:] if each.kind == "reply")

        def cut(sentence: str, so_far: str) -> Breach | None:
            is_a_question = sentence.rstrip().endswith(("?", "？")) and so_far != sentence
            if is_a_question and kind == "talk" and (has_just_asked or so_far.count("?") > 1):
                return _ANOTHER_QUESTION
            return safeguard.breach_in(sentence, so_far)

        return replace(request, cut=cut)

    def _with(self, talked: Talked, text: str, inputs: Sequence[str]) -> Generator[Piece, None, Talked]:
        if not text:
            return talked
        whole = self._model.say("chat", f"{talked.whole.text}\n\n{text}", inputs, quoting=talked.whole)
        yield Piece(f"\n\n{text}", Disclosure(FIXED_TEXT))
        return replace(talked, whole=whole)


def _talked(written: Generated, found: Recalled) -> Talked:
    """A small model would repeat Guardian's fixed "I'm an AI" at every later turn."""
    return Talked(written, found.memories, None if FIXED_TEXT in written.disclosure.model else written.log_id)


def _no_answer(found: Recalled) -> str:
    """For when the model's cannot be shown. Only the user's own words are quoted."""
    if found.closest and found.closest.is_users_own and not found.closest.is_imported:
        return f"{_UNSURE} {_THE_CLOSEST} “{found.closest_words}”"
    return _UNSURE if found.closest else _NOT_REMEMBERED
