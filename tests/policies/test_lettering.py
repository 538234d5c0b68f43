import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.lettering import says

BOLD = {code: code - ord("a") + ord("𝗮") for code in range(ord("a"), ord("z") + 1)}
WIDE = {code: code - ord("a") + ord("ａ") for code in range(ord("a"), ord("z") + 1)}
LETTERINGS = [str, str.upper, str.title, lambda text: text.translate(BOLD), lambda text: text.translate(WIDE)]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("Zorvan Quill", "not one thought about zorvan\nquill all day"),
        ("Zorvan Quill", "Zorvan Quill’s new company"),
        ("Zorvan Quill", "Of course. #ZorvanQuill"),
        ("zorvan quill", "#boycottzorvanquill2026"),
        ("football", "#nonleaguefootball"),
        ("#football", "#NonLeagueFootball"),
        ("Rust", "#rustlang"),
        ("Quill", "#noquill"),
        ("Quill", "#stopquillsplan"),
        ("AI", "#GenerativeAI"),
        ("AI", "#AIArt"),
        ("beyonce", "BEYONCÉ!"),
        ("Łódź", "lodz"),
        ("Fußball", "FUSSBALL"),
        ("istanbul", "İSTANBUL"),
        ("senate", "the ꜱᴇɴᴀᴛᴇ"),
        ("senate", "🆂🅴🅽🅰🆃🅴"),
        ("senate", "sen\u200bate"),
        ("spider man", "Spider-Man"),
        ("Spider-Man", "spiderman"),
        ("grey's anatomy", "Grey’s Anatomy"),
        ("c++", "I write C++ daily"),
        ("選挙", "明日は選挙です"),
        ("サッカー", "#高校サッカー部"),
        ("iPhone", "新しいiPhoneを買った"),
        ("축구", "오늘 축구를 봤다"),
        ("เลือกตั้ง", "วันนี้มีการเลือกตั้งใหญ่"),
        ("#क्रिकेट", "आज #क्रिकेट है"),
        ("🏈", "go🏈go"),
    ],
)
def test_words_are_found_however_they_are_lettered(words, text):
    assert says(text, words)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("blessed", "The priest gave a blessing"),
        ("art", "What a party! #party"),
        ("AI", "She said it would rain #rain"),
        ("elon", "#Barcelona"),
        ("Rust", "#trust #zerotrust #rusty #rustic"),
        ("Trump", "#trumpet"),
        ("Andor", "#pandora #andorra"),
        ("#football", "football tonight"),
        ("c++", "vitamin #c"),
        ("バス", "パスを出した"),
        ("#top", "https://example.org/#top"),
        ("\u200b", "anything"),
    ],
)
def test_other_words_are_not_taken_for_them(words, text):
    assert not says(text, words)


WORD = st.text("abcdeéñßøжλ7'-.+", min_size=1, max_size=8)
PROSE = st.text(st.sampled_from([*"abc é日本.,!#@_-'\n“”()🙂\u0301"]), max_size=30)


@given(st.lists(WORD, min_size=1, max_size=3).map(" ".join), PROSE, PROSE, st.sampled_from(LETTERINGS))
def test_it_is_never_worse_than_a_keyword_filter(keyword, before, after, lettered):
    """Mastodon's whole-word filter: any case, with a word boundary at each end that is a letter or a digit."""
    edges = [r"\b" if end.isalnum() else "" for end in (keyword[0], keyword[-1])]
    for text in (before + keyword + after, f"{before} {keyword} {after}"):
        if re.search(edges[0] + re.escape(keyword) + edges[1], text, re.IGNORECASE):
            assert says(text, keyword)
            assert says(lettered(text), keyword)
