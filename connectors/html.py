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
    lines = "".join(_Reader(cleaned_html).pieces).splitlines()
    return "\n".join(line.strip() for line in lines if line.strip())


def links_in(cleaned_html: str) -> list[str]:
    """Where its links lead, but for mentions and hashtags."""
    reader = _Reader(cleaned_html)
    return [url for url, words in reader.links if not words.strip().startswith(("@", "#", "＃"))]


class _Reader(HTMLParser):
    """One pass and no tree, which would take minutes over a deeply nested post.

    It passes over reading aids, and the "RE: address" that stands in for a quote in apps that show none.
    """

    def __init__(self, html: str) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.links: list[tuple[str, str]] = []
        self._open_link: tuple[str, int] | None = None
        self._skipped_tag, self._skipped_depth = "", 0
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = dict(attrs)
        if self._skipped_depth:
            self._skipped_depth += tag == self._skipped_tag
        elif tag in _READING_AIDS or "quote-inline" in (named.get("class") or ""):
            self._skipped_tag, self._skipped_depth = tag, 1
        elif url := named.get("href"):
            self._open_link = url, len(self.pieces)
        self.handle_data("\n" if tag in _BLOCKS else "")

    def handle_endtag(self, tag: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= tag == self._skipped_tag
        elif tag == "a" and self._open_link:
            (url, start), self._open_link = self._open_link, None
            self.links.append((url, "".join(self.pieces[start:])))
        self.handle_data("\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self._skipped_depth:
            self.pieces.append(data)
