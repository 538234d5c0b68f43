from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardian.understanding.time import When, limits_in, meanings_of, together
from policies.values import Hours

NOW = datetime(2026, 3, 4, 14, tzinfo=ZoneInfo("Europe/Berlin"))  # A Wednesday.

# Weekdays are digits, from Monday's 0. A bar parts the choices.
LIMITS = {
    "mon-fri after 6pm": "01234 18:00-06:00",
    "on weekends": "56",
    "on Thursdays": "3",
    "on Mon, Wed and Fri": "024",
    "Sunday mornings": "6 06:00-12:00",
    "weekdays until noon": "01234 00:00-12:00",
    "between 9 and 5": "09:00-17:00",
    "2-4pm": "14:00-16:00",
    "after 730 p.m.": "19:30-06:00",
    "from 7 30 PM to 1105pm": "19:30-23:05",
    "between 8 and 9pm": "20:00-21:00",
    "between 7 and 9 in the morning": "07:00-09:00",
    "from 10pm to 7am": "22:00-07:00",
    "in the mornings": "06:00-12:00",
    "during work hours": "09:00-17:00",
    "before half seven": "00:00-07:30",
    "after 9am EST": "15:00-06:00",
    "every day after 8": "20:00-06:00",
    "every evening after 8": "20:00-06:00",
    "weekday mornings 7-9": "01234 07:00-09:00",
    "11pm onwards": "23:00-06:00",
    "to weekdays": "01234",
    "for 5 more days": "until 03-09 14:00",
    "until Christmas": "until 12-26 00:00",
    "starting Monday": "from 03-09 00:00",
    "through Sunday": "until 03-09 00:00",
    "until 6pm on Sunday": "until 03-08 18:00",
    "until Sunday night": "until 03-09 06:00",
    "until the 5th": "until 03-06 00:00",
    "until 25/03": "until 03-26 00:00",
    "until April": "until 04-01 00:00",
    "until the end of April": "until 05-01 00:00",
    "for the rest of the month": "until 04-01 00:00",
    "for 2 wks": "until 03-18 14:00",
    "for a fortnight": "until 03-18 14:00",
    "for 24h": "until 03-05 14:00",
    "starting Monday for 2 wks": "from 03-09 00:00 until 03-23 00:00",
    "from 3 to 5 March": "until 03-06 00:00",
    "from Friday 6pm to Monday 9am": "from 03-06 18:00 until 03-09 09:00",
    "tomorrow after 6pm": "from 03-05 18:00 until 03-06 06:00",
    "over the weekend": "from 03-07 00:00 until 03-09 00:00",
    "from now on": "always",
    "montags bis freitags nach 18 Uhr": "01234 18:00-06:00",
    "bis zum 5. April": "until 04-06 00:00",
    "zwei Wochen lang": "until 03-18 14:00",
    "de lunes a viernes": "01234",
    "después de las 10 de la noche": "22:00-06:00",
    "le week-end": "56",
    "jusqu’à dimanche": "until 03-09 00:00",
    "entre 9h et 17h": "09:00-17:00",
    "dalle 9 alle 17": "09:00-17:00",
    "na 10 uur 's avonds": "22:00-06:00",
    "aos domingos": "6",
    "até sexta": "until 03-07 00:00",
    "on Sunday": "from 03-08 00:00 until 03-09 00:00 | 6",
    "between 7 and 9": "07:00-09:00 | 19:00-21:00",
    "until 03/04": "until 04-04 00:00 | until 03-05 00:00",
    "until next Friday": "until 03-14 00:00 | until 03-07 00:00",
    "until noon": "until 03-05 12:00 | 00:00-12:00",
    "until the election is over": "",
    "until 31 February": "",
    "until 1 March 2020": "",
    "for 9999 years": "",
    "every other week": "",
    "evenings and weekends": "",
}


def written(when):
    pieces = [
        "".join(map(str, sorted(when.weekdays))),
        when.hours and f"{when.hours.start:%H:%M}-{when.hours.end:%H:%M}",
        when.starts and f"from {when.starts:%m-%d %H:%M}",
        when.until and f"until {when.until:%m-%d %H:%M}",
    ]
    return " ".join(filter(None, pieces)) or "always"


@pytest.mark.parametrize(("words", "meaning"), LIMITS.items())
def test_a_limit_is_read_with_all_its_words_and_no_others(words, meaning):
    sentence = f"no football {words}, thanks"
    (limit,) = limits_in(sentence, NOW)

    assert sentence[limit.start : limit.end] == words
    assert " | ".join(map(written, limit.choices)) == meaning
    assert not limit.maybe_a_name


@pytest.mark.parametrize(
    "sentence",
    [
        "no Python 3.11.12 posts",
        "hide May and march of the penguins",
        "the sun sat on 5 cats",
        "im only on s2e3",
        "no morning routines or top 10 lists",
        "24/7 news about 9/11",
        "more daily show",
        "no Christmas, and no Nightmare Before Christmas",
        "mute @friday@sun.example and #monday",
    ],
)
def test_ordinary_words_and_numbers_are_no_time(sentence):
    assert limits_in(sentence, NOW) == []


@pytest.mark.parametrize("sentence", ["no black friday", "no USA Today", "no Saturday Night Live", "after 3 goals"])
def test_what_may_be_a_name_or_a_count_is_marked(sentence):
    assert [limit.maybe_a_name for limit in limits_in(sentence, NOW)] == [True]


@pytest.mark.parametrize(
    ("words", "meaning"),
    [
        ("48h", "until 03-06 14:00"),
        ("a week", "until 03-11 14:00"),
        ("next 3 days", "until 03-07 14:00"),
        ("Sat", "from 03-07 00:00 until 03-08 00:00 | 5"),
        ("a week before the wedding", ""),
    ],
)
def test_words_that_are_known_to_be_a_time_need_no_preposition(words, meaning):
    assert " | ".join(map(written, meanings_of(words, NOW))) == meaning


def test_the_limits_of_one_wish_are_joined_unless_they_clash():
    def joined(sentence):
        return together(limit.when for limit in limits_in(sentence, NOW))

    assert written(joined("on weekends no work talk after 6pm")) == "56 18:00-06:00"
    assert joined("before 9am no work talk after 6pm") is None


def test_a_limit_can_be_turned_round():
    assert When(frozenset({5, 6})).otherwise() == When(frozenset(range(5)))
    assert When(hours=Hours(time(7), time(9))).otherwise() == When(hours=Hours(time(9), time(7)))
    assert When(frozenset({5}), Hours(time(7), time(9))).otherwise() is None


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*" ".join(LIMITS).split(), "0", "24", "99:99", "-", "0000-00-00", "²"]), max_size=8))
def test_any_words_give_limits_in_order_that_end_after_they_start(words):
    limits = limits_in(" ".join(words), NOW)

    edges = [edge for limit in limits for edge in (limit.start, limit.end)]
    assert edges == sorted(edges)
    for when in (choice for limit in limits for choice in limit.choices):
        assert when.until is None or when.until > (when.starts or NOW)
