"""The few things that the user can ask Guardian to do. They are read from the user's own message, and nothing else."""

import re
from dataclasses import dataclass
from typing import Literal

from policies.words import sentences_of

RequestKind = Literal["yes", "no", "undo", "forget", "find", "move_reading", "unmute", "state_value", "on_mastodon"]


@dataclass(frozen=True)
class Asked:
    kind: RequestKind
    about: str = ""


_POST = r"(?:posts?|toots?|threads?|articles?|links?|one|status(?:es)?)"
_ABOUT = r"(?:about|on|regarding|with|from|by|mentioning|that mention(?:s|ed)?)"
_SAID = r"(?:i(?:'ve| have)? (?:just |ever )?(?:said|told you|wrote|mentioned)|you (?:know|remember))"
_FIND = r"(?:find|search|look|show|get|dig|pull|where(?:'s| is| was))"
# "Filter coffee is lovely" opens like an order.
_NOT_A_STATEMENT = r"(?!(?:(?!\b(?:that|which|who|what|if|when|unless|until)\b).)*\b(?:is|was|are|were)\b)"
_FORGET = r"(?:forget|delete|erase|wipe|remove)"
_FOLD = r"(?:mute|hide|fold|block|filter|silence|raise)"
_UNFOLD = r"un(?:mute|hide|fold|block)"
_MOVE = r"(?:move|shift|put|switch|schedule|change|push)"
_VERBS = {"add_value": f"add|{_FOLD}", "remove_value": f"{_UNFOLD}|remove", "forget": _FORGET, "move_reading": _MOVE}
_YES = r"(?:yes|yeah|yep|sure|ok|okay|confirm(?:ed)?|do (?:it|that)|go ahead)\b"
_NO = r"(?:no|nope|cancel|don't|never ?mind|leave it)\b"
_COURTESY = r"(?:please|thanks|thank you|and)\b"
_MORE_ASSENT = rf"(?:[^\w?]*(?:{_YES}|{_COURTESY}))*+"
_ANSWERS: dict[RequestKind, str] = {
    "yes": r"(?!ok\w*\W+forget it)"  # Which may mean "never mind".
    rf"(?:{_COURTESY}\W*)*{_YES}{_MORE_ASSENT}(?:[^\w?]*(\w+) (?:it|that|them|those)(?: all)?\b{_MORE_ASSENT})?"
    r"[^\w?]*",
    "no": rf"(?:{_COURTESY}\W*)*{_NO}(?:\W*(?:{_NO}|{_COURTESY}))*\W*",
}
_REQUESTS: list[tuple[RequestKind, str]] = [
    ("undo", r"(?:undo|revert)(?: (?:that|it|this|the last \w+))?|take that back"),
    ("forget", rf"{_FORGET} (?:(?:everything|anything|all|what|that|the things) )*(?:{_SAID} )about (.+)"),
    ("forget", rf"{_FORGET} (?:everything|anything|all|(?:the |your |my )?(?:memor|note)\w+) (?:about|of) (.+)"),
    ("forget", rf"forget (?:that|this|(?:that |what )?{_SAID}(?: that)?)|{_FORGET} my last message"),
    ("forget", rf"forget (?:{_SAID} )?(?:about |that )?(?!(?:about )?it$)([^,]+)"),
    ("find", rf"{_FIND}\b(?!.*\b(?:more|less|fewer|out of|off)\b).*?\b{_POST} {_ABOUT} (.+)"),
    ("find", rf"(?:find|search for|look for|dig up|pull up) (?:me )?(?:that|the|those|any|a) (.+) {_POST}"),
    ("find", r"search (?:my |the )?(?:feed|timeline|posts) for (.+)"),
    ("move_reading", rf"{_MOVE}(?: my| the)?(?: feed)? (?:reading|feed)\b(.+)"),
    ("unmute", rf"(?:{_UNFOLD}|stop (?:muting|hiding|folding|filtering))(?: posts about)? (.+)"),
    (
        "state_value",
        rf"{_NOT_A_STATEMENT}((?:{_FOLD}|(?:stop|don't|do not|never) (?:show|hid)\w*"
        r"|(?:show|give) me (?:more|less|fewer)|(?:keep|take|get) .+ (?:out of|off) my (?:feed|timeline))\b.*)",
    ),
    (
        "on_mastodon",
        r"(?:post|toot|boost|reblog|like|favou?rite|bookmark|(?:un)?follow|reply to|dm)"
        rf"(?::.+| (?:this|that|it|them)(?::.+| for me)?| (?:@.+|[\"“].+|.*\b(?:{_POST}|account|author|mastodon)\b.*))",
    ),
]
_POLITE_OPENING = re.compile(
    r"^(?:(?:hey|hi|ok|okay|guardian|please|also|and|now|actually|just|let's|(?:can|could|would|will) (?:you|we)"
    r"|i(?: want| need|'d like| would like) you to)\b[, ]*)*",
    re.IGNORECASE,
)
_POLITE_ENDING = re.compile(r"(?:[, ]+(?:please|thanks|thank you))?[\s.!?]*$", re.IGNORECASE)
_SOMEONE_ELSES = re.compile(r"^\s*>.*$|(?<=[:,]) [\"“][^\"”]*[\"”]?|:\s*\n.*", re.MULTILINE)
_WISH = re.compile(
    r"\bi(?: really| just)?(?: wish| want| don't want| need to see|'d (?:really )?(?:like|love|rather)"
    r"| would (?:like|love)|(?:'m| am) (?:so )?(?:tired|sick|fed up|trying))\b|^no more\b|\bmy (?:feed|timeline)\b",
    re.IGNORECASE,
)


def request_in(message: str) -> Asked | None:
    """An answer is the whole message."""
    for kind, pattern in _ANSWERS.items():
        if found := re.fullmatch(pattern, message.replace("’", "'"), re.IGNORECASE):
            return Asked(kind, " ".join(filter(None, found.groups())))
    return order_in(message)


def order_in(message: str) -> Asked | None:
    """It opens a sentence. What the user quotes or pastes asks for nothing."""
    for sentence in map(without_courtesy, own_sentences(message.replace("’", "'"))):
        for kind, pattern in _REQUESTS:
            if found := re.fullmatch(pattern, sentence, re.IGNORECASE):
                return Asked(kind, found[1].strip() if found.groups() else "")
    return None


def agrees_to(change: str, yes: Asked) -> bool:
    """A yes may say what to do, as in "yes, mute it", and that must then be this kind of change."""
    return not yes.about or bool(re.fullmatch(_VERBS[change], yes.about, re.IGNORECASE))


def own_sentences(message: str) -> list[str]:
    return sentences_of(_SOMEONE_ELSES.sub("", message))


def without_courtesy(sentence: str) -> str:
    return _POLITE_ENDING.sub("", _POLITE_OPENING.sub("", sentence))


def wishes_in(message: str) -> list[str]:
    sentences = own_sentences(message.replace("’", "'"))
    return [each.rstrip(".!") for each in sentences if _WISH.search(each) and not each.endswith("?")]


def is_an_aim(statement: str) -> bool:
    """A lasting wish for the user's own life, as in "I want to walk more"."""
    text = statement.lower().replace("’", "'")
    lasting = r"\b(?:more|every|daily|regularly|better|learn\w*|practi[sc]\w+|habit|again|wish i)\b"
    return bool(re.match(r"i\b|help me\b", text) and re.search(lasting, text) and not re.search(r"\byour?\b", text))
