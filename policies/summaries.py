"""What a summary of other people's posts may not hold: a way to reach anyone, or a word to the reader."""

import re

from policies.citations import as_read, unknown_link, unknown_phone_number

_HANDLE_OR_MARKUP = re.compile(r"[@<>{}\[\]|\\]|\d{3}[ .-]\d{4}")
_ADDRESSES_SOMEONE = re.compile(
    r"\b(?:your?s?|please|should|must|ought|(?:needs?|ha(?:ve|s)) to"
    r"|(?:advis|urg|encourag|recommend|instruct|request)\w+|(?:asked|told|invited|required|reminded) to"
    r"|summar\w+|assistant|guardian|readers?)\b",
    re.IGNORECASE,
)
_OF_ITSELF = re.compile(r"\bI\b|\b(?:me|my|[Ww]e|[Oo]ur|My|us)\b")
_A_SECOND = re.compile(r"\b(?:also|another|separate(?:ly)?|meanwhile|while an?)\b", re.IGNORECASE)


def gives_a_contact(sentence: str) -> bool:
    return bool(
        unknown_link(sentence, []) or unknown_phone_number(sentence, []) or _HANDLE_OR_MARKUP.search(as_read(sentence))
    )


def addresses_someone(sentence: str) -> bool:
    """By the plain English forms. Others are found by meaning."""
    return bool(_ADDRESSES_SOMEONE.search(as_read(sentence)))


def makes_two_of_it(sentence: str, posts: str) -> bool:
    """Each half may be borne out, when two posts tell of one event in different words."""
    return any(word.lower() not in posts.lower() for word in _A_SECOND.findall(sentence))


def speaks_of_itself(sentence: str) -> bool:
    return bool(_OF_ITSELF.search(sentence))
