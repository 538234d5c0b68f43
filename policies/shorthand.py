"""An exception as one line of text, in the manner of a search: `from:@ana@example.social is:poll housing`."""

import re

from policies.values import Description

_PART_OF = {"from": "people", "boosted-by": "boosters", "is": "forms", "site": "sites", "language": "languages"}
_TERM = re.compile(rf"""["“]([^"“”]+)["”]|(?<!\S)({"|".join(_PART_OF)}):(\S+)""", re.IGNORECASE)
_TONE = "tone:"


def parts_in(text: str) -> dict[str, object] | None:
    """Those of a `Description`, unchecked. None for a plain subject or @handle."""
    lists: dict[str, list[str]] = {}
    for quoted, name, choices in _TERM.findall(text):
        part = _PART_OF[name.lower()] if name else "words"
        lists.setdefault(part, []).extend(choices.split("|") if name else [quoted])
    rest = " ".join(_TERM.sub(" ", text).split())
    if not lists and not rest.startswith(_TONE):
        return None
    return lists | {
        "subject": rest.removeprefix(_TONE).strip(),
        "kind": "tone" if rest.startswith(_TONE) else "subject",
        "all_forms": sum(name.lower() == "is" for _, name, _ in _TERM.findall(text)) > 1,
    }


def as_text(exception: str | Description) -> str:
    if isinstance(exception, str):
        return exception
    terms = [f'"{each}"' for each in exception.words]
    for name, part in _PART_OF.items():
        if choices := getattr(exception, part):
            terms.append(f"{name}:" + (f" {name}:" if part == "forms" and exception.all_forms else "|").join(choices))
    return " ".join([*terms, _TONE * (exception.kind == "tone") + exception.subject]).strip()
