from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardian.understanding.time import moments_in, stamp_in

SAID = datetime(2026, 3, 2, 9, tzinfo=ZoneInfo("Europe/Berlin"))  # A Monday.
RECURRENCES = {
    "the first Thursday of every month": "03-05 04-02 05-07",
    "the last Friday of the month": "03-27 04-24",
    "every Wednesday until 14 March": "03-04 03-11",
    "every other Sunday until 10 April": "03-08 03-22 04-05",
    "on Tuesdays and Thursdays for 2 weeks": "03-03 03-05 03-10 03-12",
    "every month on the 15th": "03-15 04-15",
    "every day from 6 to 8 March": "03-06 03-07 03-08",
}
STAMPS = {
    "Monday 2 March 2026": "2026-03-02 12:00",
    "Sun, Mar 1st, 2026 at 9:30 pm": "2026-03-01 21:30",
    "9:30 AM 3/25/2025": "2025-03-25 09:30",
    "2026-03-01T09:30:07.123+01:00": "2026-03-01 09:30",
    "2026_03_01": "2026-03-01 12:00",
    "1.3.26": "2026-03-01 12:00",
    "01-Mar-2026": "2026-03-01 12:00",
    "Sonntag, 1. März 2026": "2026-03-01 12:00",
    "1 de marzo de 2026": "2026-03-01 12:00",
    "1er mars 2026": "2026-03-01 12:00",
    "1 марта 2026": "2026-03-01 12:00",
    "2026年3月1日": "2026-03-01 12:00",
    "30 December": "2025-12-30 12:00",
}


@pytest.mark.parametrize(("words", "days"), RECURRENCES.items())
def test_a_recurrence_falls_on_its_days_alone(words, days):
    (moment,) = moments_in(f"Choir is {words}.", SAID)
    ten_weeks = (SAID.date() + timedelta(days=number) for number in range(70))

    assert " ".join(f"{day:%m-%d}" for day in ten_weeks if moment.falls_on(day)) == days


def test_a_moment_gives_every_meaning_and_its_words():
    text = "dentist next Friday at 7, ugh"
    (moment,) = moments_in(text, SAID)

    assert text[moment.start : moment.end] == "next Friday at 7"
    assert [each.first for each in moment.days] == [date(2026, 3, 13), date(2026, 3, 6)]
    assert moment.starts == (time(19), time(7))


@pytest.mark.parametrize(("written", "meant"), STAMPS.items())
def test_a_diarys_date_is_read_whole(written, meant):
    stamp = stamp_in(f"{written} Went out")

    assert (stamp.start, stamp.end) == (0, len(written))
    assert f"{stamp.moment(None, SAID.date()):%F %H:%M}" == meant


@pytest.mark.parametrize("text", ["Chapter 3", "3 set menus", "10.0.0.1", "May I have 2?"])
def test_other_numbers_are_no_stamp(text):
    assert stamp_in(text) is None


def test_the_order_of_day_and_month_is_never_guessed():
    unsure, by_weekday, sure = map(stamp_in, ["03/04/2026", "Friday 03/04/2026", "03/25/2026"])

    assert [each.is_ambiguous for each in (unsure, by_weekday, sure)] == [True, False, False]
    assert [unsure.order, sure.order] == [None, "month-first"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*" ".join([*RECURRENCES, *STAMPS]).split(), "in", "0", "9999", "years", "-", "EST"])))
def test_any_words_give_spans_inside_the_text(words):
    text = " ".join(words)
    for found in filter(None, [*moments_in(text, SAID), stamp_in(text)]):
        assert 0 <= found.start < found.end <= len(text)
