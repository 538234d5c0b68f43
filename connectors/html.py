"""Makes other people's markup safe to show."""

from html.parser import HTMLParser

import nh3

from connectors.text import printable

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = _HEADINGS | {"p", "br", "div", "blockquote", "pre", "ul", "ol", "li", "hr", "tr", "td", "th"}
_INLINE = {"a", "span", "b", "strong", "i", "em", "u", "s", "del", "code", "sub", "sup", "ruby", "rt", "rp", "table"}
_READING_AIDS = {"rt", "rp"}
_cleaner = nh3.Cleaner(
    tags=_BLOCKS | _INLINE,
    attributes={"a": {"href"}},
    allowed_classes={"span": {"invisible", "ellipsis", "quote-inline"}, "p": {"quote-inline"}},
    url_schemes={"http", "https"},
    url_relative="deny",
    link_rel="nofollow noopener noreferrer",
)


def clean_html(html: str) -> str:
    # Once more afterwards, because an entity can spell a control character.
    return printable(_cleaner.clean(printable(html)))


def html_to_text(cleaned_html: str) -> str:
    reader = _TextReader()
    reader.feed(cleaned_html)
    reader.close()
    return "\n".join(line.strip() for line in "".join(reader.pieces).splitlines() if line.strip())


class _TextReader(HTMLParser):
    """One pass and no tree, which would take minutes over a deeply nested post."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._open_reading_aids = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._open_reading_aids += tag in _READING_AIDS
        self.handle_data("\n" if tag in _BLOCKS else "")

    def handle_endtag(self, tag: str) -> None:
        self._open_reading_aids -= tag in _READING_AIDS
        self.handle_data("\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self._open_reading_aids:
            self.pieces.append(data)
