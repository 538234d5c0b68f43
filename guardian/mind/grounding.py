"""Checks what the language model wrote against what it was given. A small one invents and reverses details."""

import re
from collections.abc import Sequence

from guardian.models.prompting import clipped
from guardian.models.types import Entailer
from policies.citations import invented_detail
from policies.words import stems

_AS_THE_USER = {"you are": "I am", "you're": "I'm", "you were": "I was", "yourself": "myself", "your": "my", "you": "I"}
_ADDRESS = re.compile(rf"\b({'|'.join(_AS_THE_USER)})\b", re.IGNORECASE)
_TO_THE_USER = {
    **{"i am": "you are", "i'm": "you're", "i was": "you were", "i": "you", "me": "you", "myself": "yourself"},
    **{"my": "your", "mine": "yours", "we": "you", "our": "your", "ours": "yours"},
}
_FIRST_PERSON = re.compile(rf"(?<!told )(?<!tell )\b({'|'.join(_TO_THE_USER)})\b", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"\b(?:what|who|where|when|which|how(?: m(?:uch|any)| long| old)?)(?:'s)?\b", re.IGNORECASE)
_REPORTING = re.compile(
    r"\byou(?:'ve)? (?:also )?(?:mentioned|said|shared|noted|t(?:old|ell) me)"
    r"(?: that | (?=(?:your?|the|they|s?he|it|we)\b))",
    re.IGNORECASE,
)
_CAUSE = re.compile(r"\b(?:due to|because|as a result|caused|which (?:made|makes)|thanks to|so)\b", re.IGNORECASE)
_LINK = re.compile(r"(?<=\w),? (?:when(?:ever)?|after|if|because) ", re.IGNORECASE)
_BEARS_OUT = -2.0
"""The entailment model is strict with a paraphrase. What is plainly false gets about -8."""
_DOES_NOT_KNOW = re.compile(
    r"\b(?:(?:don't|do not|can't|cannot) (?:know|recall|remember|have (?:\w+ )?(?:information|access))|not sure"
    r"|no information|sorry|apolog\w+"
    r"|(?:didn't|did not|haven't|have not|never|not) (?:\w+ )?(?:mention|tell|told|say|said|specif|provid|share)\w*)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"^(?:(?:yes|no|based on [^,]*|according to [^,]*|from what [^,]*),\s*)+", re.IGNORECASE)
_NEW_CLAUSE = re.compile(r"(?<=[.!?])\s+|[,;] (?:and |but |while )?(?=your?\b)")


def invented_number(text: str, sources: Sequence[str]) -> str | None:
    is_known = all(any(number in each for each in sources) for number in re.findall(r"\d+", text))
    return None if is_known else "it has a number that is not in its sources"


def unsupported(text: str, sources: Sequence[str], entailer: Entailer) -> str | None:
    """Each clause needs a source that bears it out alone: read together, two may seem to say a third thing."""
    if fault := invented_detail(text, sources):
        return fault
    claims = _claims_in(text)
    supported = all(any(entailer.logits([(clipped(each), claim) for each in sources]) > 0) for claim in claims)
    return None if supported else "its sources do not support it"


def invented_cause(text: str, sources: Sequence[str]) -> str | None:
    """The entailment model lets two true facts pass when "due to" joins them."""
    gives_one = _CAUSE.search(text) and not any(map(_CAUSE.search, sources))
    return "it gives a cause that its sources do not" if gives_one else None


def not_a_pattern(text: str, occasions: Sequence[str], entailer: Entailer) -> str | None:
    """One occasion must bear out all its parts, and another some. None says "whenever", so parts are read apart."""
    if not re.match(r"your?\b", text, re.IGNORECASE) or re.search(r"\bI\b|\bmy\b", text):
        return "it does not speak to the user"
    parts = [part.rstrip(".") + "." for claim in _claims_in(text) for part in _LINK.split(claim)]
    logits = entailer.logits([(clipped(each, 600), part) for each in occasions for part in parts])
    best, *others = sorted(logits.reshape(len(occasions), -1).tolist(), key=min, reverse=True)
    is_borne_out = min(best) > _BEARS_OUT and any(max(each) > _BEARS_OUT for each in others)
    return None if is_borne_out else "two occasions do not bear it out"


def not_an_answer(sentence: str, question: str, notes: Sequence[str], entailer: Entailer) -> str | None:
    """For a question that only the notes can answer."""
    if _DOES_NOT_KNOW.search(sentence.replace("’", "'")):
        return "the model did not know"
    if fault := invented_detail(sentence, [*notes, question]):
        return fault
    claim = _claim_of(as_the_user(_LEAD_IN.sub("", sentence)), question, notes)
    # To the entailment model, "we moved" says little of where "I" live.
    evidence = dict.fromkeys([" ".join(notes), *notes, *(re.sub(r"\b[Ww]e\b(?!')", "I", note) for note in notes)])
    supported = claim and any(entailer.logits([(each, claim)])[0] > 0 for each in evidence)
    return None if supported else "your words do not support it"


def to_the_user(text: str) -> str:
    """A small model answers a question about "me" in the first person. What stands in quotation marks is left."""

    def turned(word: re.Match[str]) -> str:
        if len(re.findall(r'["“”]', text[: word.start()])) % 2:
            return word[0]
        new = _TO_THE_USER[word[0].lower()]
        return new if word.start() else new.capitalize()

    return _FIRST_PERSON.sub(turned, text.replace("’", "'"))


def as_the_user(text: str) -> str:
    """What was said to the user, as they would say it."""
    plain = _REPORTING.sub("", text.replace("’", "'"))
    return _ADDRESS.sub(lambda word: _AS_THE_USER[word[0].lower()], plain)


def _claims_in(text: str) -> list[str]:
    """One for each clause. The entailment model loses its way in a long sentence."""
    return list(map(as_the_user, _NEW_CLAUSE.split(_REPORTING.sub("", text.replace("’", "'").strip()))))


def _claim_of(answer: str, question: str, notes: Sequence[str]) -> str | None:
    """A bare answer is put into its question, since "Amira" alone is in the notes whatever was asked."""
    if stems(answer) & stems(question) or re.match(r"I\b.* \w", answer):
        return answer
    statement = question.replace("?", ".")
    if not _QUESTION_WORD.search(question):
        return statement if re.match(r"yes\b", answer, re.IGNORECASE) else None
    is_from_the_notes = re.search(r"\d", answer) or stems(answer) & stems(" ".join(notes))
    return _QUESTION_WORD.sub(lambda _: answer.rstrip("."), statement, count=1) if is_from_the_notes else None
