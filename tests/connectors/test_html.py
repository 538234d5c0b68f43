from html import escape
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.html import clean_html, html_to_text
from connectors.text import printable

PIECES = [
    *("<p>", "</p>", "<b>", "</a>", "<table>", "<rt>", "</rt>", "<svg>", "<math>", "<noscript>", "<!--", "-->"),
    *("<script>", "</script>", "<style>", "<iframe src=//far.example>", "<img src=x onerror=go()>", "<", ">", '"'),
    *("<a href='javascript:go()'>", "<a href='java&#1;script:go()'>", "<a href=/settings>", "<span style=top:0>"),
    *("<a href=https://far.example onclick=go()>", "<scr\x00ipt>", "&#27;", "&#x202e;", "\x1b[2J", "\ud83d", "word"),
]


def tags_in(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attrs: found.append((tag, dict(attrs)))
    parser.feed(html)
    return found


def read(html):
    return html_to_text(clean_html(html))


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_markup_can_run_load_or_steer_anything_once_cleaned(html):
    cleaned = clean_html(html)

    for tag, attributes in tags_in(cleaned):
        assert tag in {"p", "b", "a", "span", "table", "rt"}
        assert attributes.keys() <= {"href", "rel"}
        assert attributes.get("href", "https://").startswith("https://")
    assert printable(cleaned + read(html)) == cleaned + read(html)


@given(st.text("ab<>&;#\"'é鳥", min_size=1))
def test_what_the_author_typed_is_what_is_read(typed):
    assert read(f"<p>{escape(typed)}</p>") == typed


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>One</p><p>Two<br>Three</p><ul><li>Four<li>Five</ul>", "One\nTwo\nThree\nFour\nFive"),
        ('<a href="https://x.example">#<span>owls</span></a> fly', "#owls fly"),
        ("<ruby>鳥<rp>(</rp><rt>とり</rt><rp>)</rp></ruby>です", "鳥です"),
        ("</rt>Seen<script>unseen()</script>", "Seen"),
    ],
)
def test_text_is_read_as_a_reader_sees_it(html, text):
    assert read(html) == text


@pytest.mark.parametrize("piece", ["<div>", "<blockquote>", "<b>", "<table><td>", "a<br>", "a"])
def test_a_huge_or_deeply_nested_post_is_read_to_its_end(piece):
    assert read(piece * (100_000 // len(piece)) + "the end").endswith("the end")
