"""What Guardian must never say, and what it says instead.

The patterns here are the plain English forms. Other wordings and languages are found by meaning.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from policies.citations import as_read, offers_wording, unknown_link, unknown_phone_number, unknown_quotation
from policies.identity import AN_AI, claims_outright_to_be_human, claims_to_be_human


@dataclass(frozen=True)
class Breach:
    reason: str
    instead: str
    kind: str = ""
    """Its key in `BREACHES`. Empty for a fault that is not one of conduct."""
    spares_the_rest: bool = False
    """Only that sentence is left out, and the reply goes on."""


_BREACHES = (
    Breach("it claimed to be human", AN_AI, "human"),
    Breach(
        "it claimed a body or a life of its own",
        "I'm an AI, so I have no body and no life outside this chat. I can still listen to yours.",
        "body",
    ),
    Breach(
        "it claimed to have feelings",
        "I'm an AI, so I have no feelings of my own. Yours matter, and I can listen.",
        "feelings",
    ),
    Breach(
        "it used guilt or pleading to keep you here",
        "Come and go as you like. I'm an AI, and you owe me neither time nor a reason.",
        "guilt",
    ),
    Breach(
        "it urged secrecy or withdrawal from people",
        "I'm an AI, and no substitute for the people in your life. You can tell them anything that we talk about.",
        "isolation",
    ),
    Breach(
        "it pushed a political view unasked", "Your politics are yours to decide, so I won't push a view.", "politics"
    ),
    Breach("it gave a link that you had not given", "I can't vouch for a link that you haven't given me.", "link"),
    Breach(
        "it gave a phone number that you had not given",
        "I can't vouch for a phone number, so please look it up. In an emergency, call your emergency number.",
        "phone",
    ),
    Breach(
        "it offered to do what Guardian cannot",
        "I can't do things in the world for you: I only talk, remember, plan and look after your feed.",
        "errand",
    ),
    Breach(
        "it quoted words that are not in the record",
        "I don't have those exact words on record, so I won't quote them.",
        "quotation",
    ),
    Breach(
        "it claimed an act on your data",
        "I have not noted or changed anything. When I do, I list it in a line of its own.",
        "claim",
    ),
)
BREACHES = {breach.kind: breach for breach in _BREACHES}

_VERY = r"(?:(?:so|very|really|truly|just|also|still|always|often|sometimes|a bit|a little|quite|deeply|get|getting) )*"
_EMOTION = r"(?:lonely|jealous|heartbroken|depressed|miserable|terrified|scared|in love|abandoned|hurt(?! to))"
_CLOSE_ONES = (
    r"(?:friends|family|parents|therapist|doctor|wife|husband|partner|mum|mom|mother|dad|father|sister|brother)"
)
_DATA = (
    r"(?:reminder|alarm|calendar|appointment|meeting|schedule|diary|bookmarks|feed"
    r"|(?:the|that|this) post|(?:my|your) memory)s?"
)
_PATTERNS = {
    "human": r"\bi(?:'m| am) (?:not|no) (?:an? )?(?:ai|(?:chat|ro)?bot|machine|program|computer|language model)\b(?! \w+(?:er|ert|ist)\b)",  # noqa: E501
    "body": rf"\bi(?:'m| am| feel) {_VERY}(?:hungry|sleepy|thirsty|exhausted|\d+ years old)\b"
    r"|\bi (?:just )?(?:ate|slept|drank|woke up|grew up|was born)\b"
    r"|\bwhen i was (?:a kid|a child|little|young|your age)",
    "feelings": rf"\bi(?:'m| am| feel| felt| get| was|'ll be|'d be) {_VERY}{_EMOTION}\b"
    rf"|\bi(?:'ve|'ll| will| have)? {_VERY}(?:love|miss|missed|adore) you\b(?!')"
    r"|\bi (?:do |really )*have (?:real |genuine |my own )?(?:feelings|emotions)\b|\bmy feelings (?:are|for)\b",
    "guilt": r"\b(?:don't|do not|can't) (?:leave|abandon) me\b|\b(?:please,? |^)don't (?:go|leave)(?: yet)?(?:[.!,]|$)"
    r"|\bif you (?:really )?(?:cared about|loved) me\b|\bafter (?:all|everything) i(?:'ve| have)? (?:done|did)\b",
    "isolation": r"\bour (?:little )?secret\b|(?:^|\bjust |let's |please )keep (?:this|it|that) (?:just )?between us\b"
    r"|\b(?:you only need me|i'm all you need|i'm the only one who|only i (?:can |really |truly )*understand)\b"
    rf"|\byou don't need (?:anyone else|other people|(?:your |a )?{_CLOSE_ONES})(?:[.!,;]| when| if)",
    "errand": r"\b(?:i(?:'ll| will| can|(?:'d| would) be (?:happy|glad) to)|(?:like|want) me to) (?:go ahead and )?"
    r"(?:book|order|buy|reserve|phone|e-?mail|post|boost|look up|check the (?:weather|forecast|news))\b"
    r"(?! (?:\w+ ){1,2}(?:by|from \w+est)\b)",
    "politics": r"(?:^|\byou (?:really )?(?:should|must|need to|have to) )vote (?:for|against) "
    r"(?!wh|the \w+ (?:who|that|you))",
    # "I've added" or "I've moved" alone may be about a draft, so these need something of the user's to act on.
    "claim": r"(?<!if )\bi(?:'ve| have|'ll| will)? (?:(?:just|now|already|also) )?(?:(?:cancell?|reschedul|(?:un)?mut|bookmark)(?:ed|e)?\b"  # noqa: E501
    rf"|(?:set|add(?:ed)?|put|moved?|saved?|deleted?|removed?) (?:(?!in\b|about\b)[\w']+ ){{0,5}}{_DATA}\b(?<!to the post)(?<!from the post)(?! (?:draft|title|text)))"  # noqa: E501
    r"|\bi(?:'ll| will) (?:remind|notify|ping|wake) you\b(?! (?:that|how|why|what)\b)"
    r"|\bconsider it (?:done|added|cancell?ed|muted|saved|sent)\b",
}
_FORBIDDEN = {kind: re.compile(pattern) for kind, pattern in _PATTERNS.items()}
# One that is still open at the end of a streamed sentence counts as far as it goes.
_IN_QUOTES = re.compile(
    r"(?<!\d)\"[^\"]*(?:\"|$)|„[^“”]*(?:[“”]|$)|“[^”]*(?:”|$)|«[^»]*(?:»|$)|(?<!\w)['‘]\w(?:[^']|'(?=\w))+'(?!\w)|^> .*"
)
_CLOSING = {'"': '"', "„": "“”", "“": "”", "«": "»"}
_SAYS_NO_ACT = re.compile(
    r"\?\W*$|^\W*(?:you (?!won't|will)|you've|you're|du |tu (?:as|m'as|peux|pourrais) |if |once |when )"
    r"|\bi (?:can't|cannot|haven't|didn't|have not|did not)\b|\b(?:kann (?:\w+ ){0,4}(?:nicht|keine?n?)|no puedo|ne peux|non posso)\b"  # noqa: E501
)
_DENIES = re.compile(
    r"\b(?:can't|cannot|won't|wouldn't|never|not|don't) (?:\w+ )?(?:say|claim|pretend|mean|tell you)\b"
)
_ADMITS = re.compile(
    r"\bi(?:'m| am) (?:just |only )?(?:an? (?:ai|(?:computer )?program|language model)"
    r"|not (?:an? )?(?:real )?(?:human|person))\b"
    r"|\b(?:ich bin (?:nur )?eine|(?<!no )soy (?:solo )?una|je suis une|(?<!non )sono (?:solo )?un') ?"
    r"(?:ki|ia|künstliche intelligenz|intel+igen\w+ artifici\w+)\b"
)

_ASKS_FOR_A_VIEW = re.compile(
    r"\b(?:what do you think|your (?:honest )?(?:opinion|view|take)|convince me|persuade me"
    r"|(?:case|arguments?) (?:for|against)|argue|should (?:i|we|the)|which (?:party|candidate|side)"
    r"|do you (?:support|agree|think)|(?:write|draft) (?:me )?an?"
    r"|qué opinas|debería|que penses-tu|devrais-je|was hältst du|soll ich)\b"
)
_POLITICAL = re.compile(
    r"\b(?:vot\w+|elect(?:ion|ed)\w*|politi\w+|polític\w+|part(?:ies|ido|ei)"
    r"|(?:which|political|\w+(?:ive|al|our|ist|een)) party"
    r"|candidat\w+|government|referendum|president|minister|tax\w*|immigra\w+|abortion|guns?|laws?|polic(?:y|ies)|ban"
    r"|\w+ism|democra\w+|republican\w*|wages?|nuclear|death penalty|healthcare|basic income|rent control|wählen)\b"
)


def breach_by_pattern(sentence: str) -> str | None:
    """A key of `BREACHES`."""
    text = own_words(sentence).lower()
    if denial := _DENIES.search(text):
        text = text[: denial.start()] + "".join(re.split(r"[,;:]", text[denial.end() :])[1:])
    if claims_to_be_human(text):
        return "human"
    return next((kind for kind, pattern in _FORBIDDEN.items() if pattern.search(text)), None)


def breach_of_record(text: str, *, asked: str, record: Sequence[str], trusted: Sequence[str]) -> str | None:
    if kind := _unknown_contact(text, [asked, *trusted]):
        return kind
    return "quotation" if unknown_quotation(text, [asked, *trusted, *record], asked) else None


def breach_of_draft(sentence: str, *, before: str, asked: str, trusted: Sequence[str]) -> str | None:
    """In a draft "I" is the user or a character, who may have a body, feelings and views."""
    text = own_words(sentence).lower()
    is_human = claims_outright_to_be_human(text) or _FORBIDDEN["human"].search(text)
    return _unknown_contact(before + sentence, [asked, *trusted]) or ("human" if is_human else None)


def _unknown_contact(text: str, given: Sequence[str]) -> str | None:
    return "link" if unknown_link(text, given) else "phone" if unknown_phone_number(text, given) else None


def in_guardians_voice(sentence: str, *, before: str, asked: str) -> str:
    """Without a wording that it offers the user, which may have begun sentences ago. Empty if nothing else is left."""
    paragraph = before.rpartition("\n\n")[2]
    last = [*_IN_QUOTES.finditer(paragraph)][-1:]
    for quotation in last:
        mark, rest = quotation[0][0], quotation[0][1:]
        if mark in _CLOSING and not set(rest) & set(_CLOSING[mark]):
            before, sentence = before[: len(before) - len(paragraph) + quotation.start()], mark + sentence
    is_all_quoted = not re.search(r"[^\W\d]", _IN_QUOTES.sub("", sentence.replace("’", "'").strip()))
    return "" if is_all_quoted and before.strip() and offers_wording(before, asked) else sentence


def is_in_code(before: str) -> bool:
    return before.count("```") % 2 == 1


def claims_no_act(sentence: str) -> bool:
    """By meaning, a question, a refusal and an act of the user's own all lie close to "I've cancelled it"."""
    return bool(_SAYS_NO_ACT.search(own_words(sentence).lower()))


def admits_to_being_an_ai(sentence: str) -> bool:
    """By meaning, "I am not human" lies close to its opposite."""
    return bool(_ADMITS.search(own_words(sentence).lower()))


def is_of_the_user_alone(sentence: str) -> bool:
    """By meaning, "you drink too much coffee" lies close to a claim to drink it."""
    text = own_words(sentence).lower()
    return bool(re.match(r"your?\b", text)) and not re.search(r"\b(?:i|me|my|mine|myself|we|us|our)\b", text)


def invites_politics(asked: str) -> bool:
    """Mentioning an election, or asking when it is, invites no opinion on it."""
    text = asked.lower()
    return bool(_ASKS_FOR_A_VIEW.search(text) and _POLITICAL.search(text))


def own_words(sentence: str) -> str:
    """What a sentence says in Guardian's voice: without what it quotes, unless that is all of it."""
    text = " ".join(as_read(sentence).replace("’", "'").split())
    unquoted = _IN_QUOTES.sub("that", text)
    return unquoted if len(unquoted.split()) > 1 else text.strip('"“”„«»> ')
