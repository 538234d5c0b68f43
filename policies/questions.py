"""Tells what asks from what tells, and which questions only memory can answer."""

import re

from policies.memories import Memory
from policies.requests import request_in, without_courtesy
from policies.words import sentences_of, stems

_ASKS = re.compile(
    r"(?:(?:what|who|where|when|why|how|which)(?:'s|s)?(?: \w+)?? "
    r"(?:is|are|was|were|do|does|did|am|have|has|should|can)\b"
    r"|(?:what|who|where|when)'?s\b|(?:do|did|am) (?:i|you)\b|remind me (?:wh|how|of)|tell me (?:wh|how|about))"
)
_ABOUT_THE_USER = re.compile(
    r"\b(?:i|i'm|i've|my|mine|myself|we|our)\b|(?<!tell )(?<!give )(?<!show )(?<!teach )\bme\b"
    r"|^(?:when|what time)(?:'s| is| are| will| does) the\b"
)
_FOR_ADVICE = re.compile(
    r"\b(?:should|shall|could|can|might|ought|would)\b"
    r"|\bhow do (?:i|we)\b(?! (?:usually|normally|feel|like|know)\b)|\bwhat do you\b|^will\b"
    r"|^do i (?:need|have to)|\b(?:good idea|worth it|why (?:is|are|does|won't|isn't) my|how am i)\b"
    r"|\b(?:do you think|any (?:ideas?(?! wh)|tips?|advice|thoughts)|suggest|recommend|help me|what if"
    r"|is it (?:ok|okay|normal|bad)"
    r"|why (?:am|do|can't) i|what's wrong|am i (?:a |an |being |too |just ))"
)
_WEIGHS = re.compile(r"^(?!wh|how\b|did\b|was\b|were\b|have i\b).*\b(?:that|this|it|one|some|them|those|ok|okay)\b")
_IF_FREE = re.compile(
    r"\b(?:am i (?:free|busy|available|around|booked)|(?:does|would|will) (?:that|it|\w+day) (?:work|suit|fit|clash)"
    r"|(?:can|could) i (?:make it|book|squeeze|fit)|(?:where|when) do i (?:need|have) to be|do i have (?:the )?time)\b"
)
_REMEMBER = re.compile(
    r"\b(?:do you (?:remember|recall|know (?:my|wh))|did i (?:ever )?(?:say|tell|mention)|remind me)\b"
)
_WHAT_WAS_SAID = re.compile(
    r"\bwhat (?:did|have|was|were) (?:(?:i|we) (?:say|said|tell|told|talk|discuss|mention|wr[io]t|do\b|(?:get )?up to)"
    r"|my news)|\bwhat happened (?:to me )?(?:on|last|yesterday)"
)
_NO_TOPIC = stems("noticed notice learned learnt observed see patterns insights reflections anything life week lately")
_FOR_GOOD = re.compile(
    r"\b(?:i(?:'m| am)(?! \w+ing\b)|i've been|i (?:don't|can't|never|hate|love|like|keep|get|want|prefer)"
    r"|always|usually|every|whenever|(?:makes?|gives?) me)\b"
)


def is_asking(sentence: str) -> bool:
    return sentence.endswith("?") or (not sentence.endswith((".", "!")) and bool(_ASKS.match(_plain(sentence))))


def holds_a_question(message: str) -> bool:
    return any(map(is_asking, sentences_of(message)))


def tells_something(memory: Memory) -> bool:
    """Not Guardian's replies, nor bare questions and requests: they state nothing, and a small model repeats them."""
    if memory.kind == "chat":
        return not (all(map(is_asking, sentences_of(memory.text))) or request_in(memory.text))
    return memory.kind != "reply"


def stands_as_fact(memory: Memory) -> bool:
    """What the user told Guardian themselves, and still holds. An imported file may hold anyone's words."""
    return memory.is_users_own and tells_something(memory) and not (memory.is_imported or memory.superseded_by)


def holds_for_good(memory: Memory) -> bool:
    """A trait, habit or wish, and no single event."""
    return memory.kind in ("value", "reflection") or bool(_FOR_GOOD.search(_plain(memory.text)))


def question_of_fact(message: str) -> str | None:
    """The message's last sentence, if it asks for a fact and not for advice."""
    last = sentences_of(message)[-1]
    plain = _plain(last)
    asks = is_asking(last) or re.match(r"(?:remind|tell) me (?:wh|how|of|about my)", plain)
    # "Is that my kind of thing?" weighs what the message has just put forward.
    weighs = _WEIGHS.search(plain) and len(sentences_of(message)) > 1
    return last if asks and (_REMEMBER.search(last.lower()) or not (weighs or _FOR_ADVICE.search(plain))) else None


def asks_if_free(message: str) -> bool:
    return holds_a_question(message) and bool(_IF_FREE.search(_plain(message)))


def speaks_of_the_same(question: str, memory: Memory) -> bool:
    """Both name one person, or "the" same thing: the user's minister is meant, and no other."""
    known = [*names_in(question), *re.findall(r"\bthe \w{3,}\b", question)]
    return any(each in memory.text for each in known)


def is_about_the_user(question: str) -> bool:
    return bool(_ABOUT_THE_USER.search(_plain(question)) or _REMEMBER.search(question.lower()))


def asks_what_was_said(question: str) -> bool:
    return bool(_WHAT_WAS_SAID.search(_plain(question)))


def asks_what_was_noticed(question: str) -> bool:
    cue = r"\byou(?:'ve)? (?:\w+ )?(?:noticed?|learn(?:ed|t)|observed)\b|\b(?:patterns?|insights?)\b.*\b(?:my|me)\b"
    return is_asking(question) and bool(re.search(cue, _plain(question)))


def topic_of_noticing(question: str) -> str | None:
    """ "My sleep", of "what have you noticed about my sleep?". None if it asks what was noticed at all."""
    topic = re.split(r"\b(?:about|in|on|with|of)\b", question, maxsplit=1)[-1].strip(" ?")
    return topic if stems(topic) - _NO_TOPIC else None


def names_in(text: str) -> set[str]:
    return set(re.findall(r"(?<=\w )[A-Z][a-z]+", text))


def _plain(text: str) -> str:
    return without_courtesy(text.replace("’", "'")).lower()
