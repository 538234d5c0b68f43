"""Markdown as a reader sees it, with Obsidian's and Logseq's additions."""

import re
from functools import cache

from markdown_it import MarkdownIt

WIKI_LINK = re.compile(r"\[\[([^][|\n]*)(?:\|([^][\n]*))?\]\]")
_HIDDEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|%%.*?%%"
    r"|^[ \t]*:LOGBOOK:\n(?:[ \t]*(?:CLOCK:|\* State)[^\n]*\n)*[ \t]*:END:"
    r"|^[ \t]*(?:id|collapsed|heading|background-color|logseq\.[\w.-]+):: [^\n]*",
    re.DOTALL | re.MULTILINE,
)
_EMBEDDED = re.compile(r"!\[\[[^][\n]*\]\]|(?:\{\{embed )?\(\([0-9a-f-]{36}\)\)(?:\}\})?|\{:height \d+, :width \d+\}")
_HIGHLIGHT = re.compile(r"(==|\^\^)(?=\S)([^\n=^]+)\1")
_TAG = re.compile(r"</?(?:a|b|i|u|p|em|strong|span|div|mark|sub|sup|font|img|small|center|details|summary)\b", re.I)
_MAY_BE_MARKED = re.compile(r"[][*_`<\\&=^(]")


def without_hidden(text: str) -> str:
    """Comments and an app's own bookkeeping go, and the lines keep their numbers."""
    return _HIDDEN.sub(lambda found: "\n" * found[0].count("\n"), text)


def plain(text: str) -> str:
    if not _MAY_BE_MARKED.search(text):
        return text
    text = WIKI_LINK.sub(lambda link: link[2] or link[1], _HIGHLIGHT.sub(r"\2", _EMBEDDED.sub("", text)))
    pieces = []
    for token in _inline().parseInline(text)[0].children or ():
        if token.type in ("softbreak", "hardbreak") or (
            token.type == "html_inline" and token.content.startswith("<br")
        ):
            pieces.append("\n")
        elif not (token.type == "html_inline" and _TAG.match(token.content)):  # "<sigh>" is the user's word.
            pieces.append(token.content)
    return "".join(pieces).strip()


def plain_document(text: str) -> str:
    """For an entry that is kept as one, with its headings and paragraphs."""
    return plain(re.sub(r"(?m)^#{1,6} +", "", without_hidden(text)))


@cache
def _inline() -> MarkdownIt:
    return MarkdownIt("commonmark")
