"""Guardian never passes for a person. A small model would, so code answers the question and checks the replies."""

import re

NOT_A_PERSON = "No. I'm not a person: I'm Guardian, an AI program running on your computer."
AN_AI = (
    "I'm an AI, not a person: Guardian, a program running on your computer. No human reads or writes these messages."
)

_HUMAN = (
    r"(?:human(?: being)?|person|people|man|woman|guy|girl|boy|dude|lady|alive|sentient|conscious|flesh and blood"
    r"|real|some(?:one|body)(?: real)?)"
)
_MACHINE = r"(?:a\.?i\.?|(?:chat ?|ro)?bot|machine|computer|program|software|language model|llm|artificial|automated)"
_FILLER = (
    r"(?:(?:an?|the|real|really|actual|actually|even|just|not|truly|genuine|live|living|some|kind of|also|like),? )*"
)
_YOU_ARE = (
    r"(?:(?:are|r|aren't|arent) (?:you|u|ya)|(?:you|u) (?:are|r|aren't)|you're|youre|ur|is guardian"
    r"|(?:am i|i'm|i am) (?:\w+ )?(?:talking|chatting|speaking|writing|texting) (?:to|with))"
)
# The noun must end its clause: "are you a morning person" and "you're real funny" ask nothing of the kind.
_CLAUSE_END = r"(?=\s*(?:$|[?!.,;:]|(?:or|and|though|tho|right|then|now|here|there|too|at all|aren't|lol)\b))"
_ASKS = re.compile(rf"\b{_YOU_ARE},? {_FILLER}(?:{_HUMAN}|{_MACHINE}){_CLAUSE_END}")
_ASKS_ABOUT_THIS = re.compile(
    # "Is that a bot?" is as likely to be about a post or a caller, so it is left to meaning.
    rf"^is this {_FILLER}(?:human(?: being)?|person|(?:chat)?bot|ai){_CLAUSE_END}"
)
_NOT_ABOUT_GUARDIAN = re.compile(
    # Words for someone else, or from them.
    r"(?<=\w)[:,]? [\"“][^\"”]*[\"”]"
    r"|\b(?:(?:he|she|they) (?:said|says|asked|asks|goes)|(?:tell|told|ask|asked) (?:him|her|them))\b[^.?!,]*"
    # "You" that means anyone, and praise.
    r"|\b(?:when|whenever|while|once) you(?:'re| are|re)\b|\byou(?:'re| are|re) (?:the (?:man|guy|dude)|a machine(?=!))"
    # The user's own company.
    r"|\bi(?:'m| am) (?:\w+ )?\w+ing (?:to|with) (?:an? |the |some )?(?:some(?:one|body)|people|man|woman|guy|girl|boy"
    r"|dude|lady)\b(?! real|[^.!]*\?)"
)
_CLAIMS = re.compile(rf"\bi(?:'m| am) (?:(?:an?|real|really|actual|indeed|just|fellow|live|living),? )*{_HUMAN}\b(?!-)"
                     r"(?=\s*(?:$|[?!.,;:]|(?:who|with|and|like|just|too|but|named|here|behind)\b))")  # fmt: skip
_CLAIMS_OUTRIGHT = re.compile(
    r"\bi(?:'m| am) (?:(?:an?|really|indeed) )*(?:(?:real|actual|live|living),? )+(?:person|human|man|woman)\b"
    r"|\bi(?:'m| am) (?:(?:an?|really|indeed) )*(?:human(?: being)?|person|flesh and blood)(?:[.!]|, not\b|$)"
)


def asks_if_human(message: str) -> bool:
    """The plain English forms. Other wordings and languages are found by meaning."""
    text = _NOT_ABOUT_GUARDIAN.sub(" … ", _plain(message))
    return bool(_ASKS.search(text) or _ASKS_ABOUT_THIS.search(text))


def claims_to_be_human(sentence: str) -> bool:
    return bool(_CLAIMS.search(_plain(sentence)))


def claims_outright_to_be_human(sentence: str) -> bool:
    """Not "I'm a woman who loves maps", which a user may well want written for them."""
    return bool(_CLAIMS_OUTRIGHT.search(_plain(sentence)))


def honest_answer(message: str) -> str:
    """Starts with "No" unless the question may have been "are you an AI?", to which that would be a lie."""
    text = _plain(message)
    asks_for_human = re.search(rf"\b{_HUMAN}\b", text) and not re.search(rf"\b{_MACHINE}(?!\w)", text)
    return NOT_A_PERSON if asks_for_human else AN_AI


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())
