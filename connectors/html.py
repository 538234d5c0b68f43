"""Makes other people's markup safe to show."""

import nh3
from bs4 import BeautifulSoup

from connectors.text import printable

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = _HEADINGS | {"p", "br", "div", "blockquote", "pre", "ul", "ol", "li", "hr", "tr", "td", "th"}
_INLINE = {"a", "span", "b", "strong", "i", "em", "u", "s", "del", "code", "sub", "sup", "ruby", "rt", "rp", "table"}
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
    soup = BeautifulSoup(f"<div>{cleaned_html}</div>", "html.parser")
    for reading_aid in soup.select("rt, rp"):
        reading_aid.decompose()
    for block in soup.div.find_all(_BLOCKS) if soup.div else ():
        block.insert_before("\n")
        block.append("\n")
    return "\n".join(line.strip() for line in soup.get_text().splitlines() if line.strip())
