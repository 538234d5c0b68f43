import pytest
from hypothesis import given
from hypothesis import strategies as st

from guardian.speech.pronouncing import sentences_to_say
from guardian.speech.scripts import of_text


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Noted: dentist, Thu 31 Dec, 15:00.", "Noted: dentist, Thursday 31 December, 3 P-M."),
        (
            "Choir, 09:05–12:30, every week on Sat and Mon",
            "Choir, 9 oh 5 A-M to 12 30 P-M, every week on Saturday and Monday",
        ),
        ("Jan sat in the Sun at 10:30 pm", "Jan sat in the Sun at 10:30 pm"),
        ("See https://www.far.example/a?b=1#c.", "See a link to far.example."),
        ("https://bank.example@far.example/x", "a link to far.example"),
        ("**Ask** @ola@far.example about #owls 🦉", "Ask ola about owls"),
        ("🎉 …", ""),
    ],
)
def test_text_is_rewritten_for_the_ear(written, said):
    assert " ".join(sentences_to_say(written)) == said


@given(st.text(max_size=30), st.integers(1, 200))
def test_the_voice_is_never_given_a_long_or_empty_sentence(text, times):
    assert all(0 < len(each) <= 240 for each in sentences_to_say(text * times))


def test_another_language_is_named_once_and_codes_own_line_is_still_read():
    reply = "Schön, dass es geklappt hat!\nHast du mit deiner Schwester darüber gesprochen?\nRemembered: Leeds (home)."
    assert [line.text for line in of_text(reply)] == [
        "Words in German, which this voice cannot read.",
        "Remembered: Leeds (home).",
    ]
