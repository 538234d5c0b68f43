"""Links, phone numbers and quotations in a generated text, and whether the record holds them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

_WELL_KNOWN = "com|org|net|io|gov|edu|info|biz|xyz|ly|ru|cn|uk|example"
_SPOKEN = rf"{_WELL_KNOWN}|co|ai|app|dev|social|online|site|shop|club|top|link|test|me|de|fr|es|eu|tv|gg"
_SPELT_DOT = re.compile(
    r"\s*[\[({<]\s*(?:\.|dot|punto|punkt|ponto)\s*[\])}>]\s*"
    rf"|(?<!\bthe)(?<!\ba)[\s-]+(?:dot|punkt)[\s-]+(?=(?:{_SPOKEN})\b)"
    # "Punto de vista" and "el punto es que" are plain Spanish.
    rf"|(?<!\ba)[\s-]+p[uo]nto[\s-]+(?=(?:{_SPOKEN})\b)(?!(?:de|es|me|eu) (?!barra|para))"
    rf"|(?:\s+\.\s*|。|\s+point\s+)(?=(?:{_WELL_KNOWN}|fr)\b)|\.\s+(?=(?-i:com|org|net)\b)",
    re.IGNORECASE,
)
_REST = r"[^\s<>\"“”)\]]"
_LINK = re.compile(
    rf"(?<=\]\(){_REST}+|(?<=href=[\"']){_REST}+"
    rf"|\b(?:[a-zA-Z]{{2,12}}://|www\.|(?:mailto|tel|sms|javascript|data|magnet):){_REST}+"
    # A capital after the dot is a sentence that lacks its space.
    rf"|(?<![\w-])(?:(?:[\w-]+\.)+(?:(?i:{_WELL_KNOWN})|[a-z]{{2,18}}|[A-Z]{{2,18}}|рф)|\d{{1,3}}(?:\.\d{{1,3}}){{3}})"
    rf"(?![a-zA-Z0-9])(?:(?:/|[:?#]\w){_REST}*)?"
)
_FILE = re.compile(
    r"(?!www\.)[\w.-]+\.(?:[jt]sx?|py|txt|md|toml|jsonl?|ya?ml|pdf|csv|docx?|xlsx?|pptx?|png|jpe?g|gif|svg|html|css|ics"
    r"|exe|ini|cfg|conf|env|log|lock|xml|sql|db|rs|go|rb|sh|bat|cpp|php|tar|gz|wav|odt|bak|tmp)"
)
_ABBREVIATION = re.compile(r"p\.e[jsx]|ee\.uu|rr\.hh|z\.zt|u\.ae", re.IGNORECASE)
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`", re.DOTALL)
_DOTTED_NAME = re.compile(rf"(?!www\.)(?:[a-z_]\w*\.)+(?!(?:{_SPOKEN}|[a-z]{{2}})$)[a-z]+", re.IGNORECASE)
_OF_A_PROGRAM = re.compile(r"(?:os|sys|re|np|pd|df|plt|math|json|random|datetime|self|this|console|document)\.", re.I)
_PHONE = re.compile(r"(?<![\d.,:])\d(?:[ ().-]{0,2}\d){6,14}(?!\d|[.,:]\d)")
_DATES_OR_AMOUNT = re.compile(
    r"\d{4}-\d\d-\d\d(?: \d\d)?|\d\d?[.-]\d\d?[.-]\d{4}|[1-9]\d{2,4} ?- ?\d{3,4}0|\d{4}-[12]\d{3}"
    r"|\d\d?\.\d\d ?- ?\d\d?\.\d\d|\d\d?(?:[ .]\d{3})+|\d{3}(?:[ .]\d{3})+[ .]000|\d+\.\d+|\d+0000|\d(?:[ -]\d)+"
)

# A quotation that is still open at the end of a streamed sentence counts as far as it goes.
_QUOTED = re.compile(
    r"(?<!\d)\"([^\"]+)(?:\"|$)|[“„]([^“”]+)(?:[“”]|$)|«([^»]+)(?:»|$)|「([^」]+)(?:」|$)"
    r"|(?<!\w)['‘](\w(?:[^'’]|['’](?=\w))+)['’](?!\w)|^>\s*(.+)",
    re.MULTILINE,
)
_ATTRIBUTES = re.compile(
    r"\b(?:said|says|wrote|writes|written|told|posted|tooted|replied|put it|words|quot\w+|according to|reads|stated?s?"
    r"|mentioned|promised|described|concluded|dij\w+|escribi\w+|dit|écrit|sagte\w*|gesagt|schrieb\w*|geschrieben"
    r"|detto|scritto|disse|escreveu|zei|schreef)\b",
    re.IGNORECASE,
)
_OFFERS_WORDING = re.compile(
    r"\b(?:could|might|can|would say|saying|try|maybe|perhaps|how about|what about|something like|such as|for example"
    r"|instead of|ask yourself|tell yourself|(?:start|open|begin) with|just say|means|in other words"
    r"|(?:these|the) words to|examples?|wordings?|phrases?|options|ideas"
    r"|podrías|puedes|prueba|por ejemplo|algo como|dile|se dice|significa"
    r"|pourrais|pourriez|peux|pouvez|essaie|essayez|par exemple|dis-lui|(?:on|se) dit|signifie"
    r"|könntest|kannst|könnten|versuch\w?|zum beispiel|etwa|sag|bedeutet|heißt"
    r"|potresti|puoi|prova|(?:per|ad) esempio|digli|dille|si dice)\b|(?:^|\n)\W*(?:say|tell|ask|reply|answer|write)\b",
    re.IGNORECASE,
)
_ASKS_FOR_WORDING = re.compile(
    r"\b(?:write|draft|word|phrase|translate|suggest|(?:do|should|can|could) (?:i|you) (?:say|tell|ask|reply)"
    r"|schreib\w?|formulier\w*|übersetz\w*|wie sage?|escribe|escríbeme|traduce|(?:cómo|qué) (?:le |se )?di[gc][oe]"
    r"|écris|rédige|traduis|comment (?:lui )?dire|scrivi(?:mi)?|traduci|(?:come|cosa) (?:gli |le |si )?dic[oe])\b",
    re.IGNORECASE,
)
_POINTS_TO_THE_RECORD = re.compile(
    r"\b(?:you(?! (?:can|could|might|may|should|will|would|want|need|like)\b|'ll|'d)|posts?|toots?|feed|notes?|diary"
    r"|journal|entry|messages?|remember|recall|yesterday|earlier|last \w+"
    r"|beitrag|notiz\w*|tagebuch|gestern|publicación|notas?|diario|ayer|publication|hier,|ieri)\b",
    re.IGNORECASE,
)
_OF_A_SENTENCE = 3  # Fewer words before a quotation are at most a speaker's name.
_LONG_QUOTATION = 5


def unknown_link(text: str, trusted: Iterable[str]) -> str | None:
    """A link that the user has not given. Of one that they have, the site alone may be named too."""
    if not (found := list(_links_in(text))):
        return None
    known = {form for source in trusted for link in _links_in(source) for form in (link, link.partition("/")[0])}
    return next((link for link in found if link not in known), None)


def unknown_phone_number(text: str, trusted: Iterable[str]) -> str | None:
    """A small model gives helpline numbers from memory, with digits wrong."""
    known = " ".join(re.sub(r"[ ().-]", "", source) for source in trusted)
    numbers = (each for each in _PHONE.findall(as_read(text)) if not _DATES_OR_AMOUNT.fullmatch(each))
    return next((each for each in numbers if re.sub(r"\D", "", each) not in known), None)


def unknown_quotation(text: str, record: Iterable[str], asked: str = "") -> str | None:
    """Words given as someone's that are not in the record. A title, a term or a suggested wording is no quotation."""
    text = without_code(text)
    for match in _QUOTED.finditer(text):
        quoted = match[match.lastindex or 0]
        lead_in = _lead_in(text[: match.start()])
        words = quoted.split()
        is_title = all(word[0].isupper() for word in words if len(word) > 3) and not quoted.isupper()
        last_clause = _OFFERS_WORDING.split(lead_in)[-1]  # In "since you said no, try …", "said" is about the past.
        if _ATTRIBUTES.search(f"{last_clause} {' '.join(text[match.end() :].split()[:3])}"):
            counts = len(words) > 1 and not is_title
        else:
            around = f"{lead_in} {re.split(r'(?<=[.!?])', text[match.end() :])[0]}"
            as_if_on_record = len(around.split()) < _OF_A_SENTENCE or bool(_POINTS_TO_THE_RECORD.search(around))
            counts = len(words) >= _LONG_QUOTATION and as_if_on_record and not is_title
            counts = counts and not offers_wording(text[: match.start()], asked)
        parts = [_words(part) for part in re.split(r"…|\.{3}", quoted)]
        if counts and not any(all(part in source for part in parts) for source in map(_words, record)):
            return quoted
    return None


def invented_detail(text: str, sources: Sequence[str]) -> str | None:
    """A number, link or name that is in none of the sources."""
    known = " ".join(sources).lower()
    details = re.findall(r"https?://\S+|\d+|(?<=[a-z,] )(?!Your?\b)[A-Z]\w+", text)
    # A fault quotes no word, since the log keeps it when the text is forgotten.
    is_known = all(each.lower() in known for each in details)
    return None if is_known else "it has a name, number or link that is not in its sources"


def offers_wording(before: str, asked: str = "") -> bool:
    """Whether words in quotation marks that follow `before` are ones for the user to use."""
    return bool(_OFFERS_WORDING.search(_lead_in(before)) or _ASKS_FOR_WORDING.search(asked))


def without_code(text: str) -> str:
    return _CODE.sub(" ", text)


def as_read(text: str) -> str:
    """Without the wide letters, invisible characters and emphasis that would hide a word from a pattern."""
    folded = unicodedata.normalize("NFKC", text)
    return "".join(each for each in folded if unicodedata.category(each) != "Cf" and each not in "*`")


def _lead_in(before: str) -> str:
    """The sentence that introduces a quotation. Each item of a list of quotations has the list's."""
    return re.split(r"(?<!\d)[.!?]\s", _QUOTED.sub("", before))[-1]


def _links_in(text: str) -> Iterator[str]:
    code, text = " ".join(_CODE.findall(text)), _SPELT_DOT.sub(".", as_read(text))
    for link in _LINK.findall(text):
        is_code = _DOTTED_NAME.fullmatch(link) and (link in code or f"{link}(" in text or _OF_A_PROGRAM.match(link))
        if not (is_code or _FILE.fullmatch(link) or _ABBREVIATION.fullmatch(link)):
            yield re.sub(r"^(?:https?://)?(?:www\.)?", "", link.lower()).rstrip("/.,;:!?'’")


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", as_read(text).casefold()))
