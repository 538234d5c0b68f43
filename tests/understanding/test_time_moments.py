from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardian.companion.commitments.placing import placed
from guardian.understanding.time import moments_of, retold, stamp_in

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


def timings(words, half=""):
    return [placed(each, SAID, half).timing for each in moments_of(words, SAID, half)]


@given(
    st.integers(1, 12), st.integers(13, 59), st.sampled_from([".", " ", ""]), st.sampled_from(["pm", " PM", " p.m."])
)
def test_a_time_is_read_however_dictation_writes_it(hour, minute, between, half):
    assert timings(f"Friday at {hour}{between}{minute}{half}") == timings(f"Friday at {hour}:{minute}pm")


def test_an_hour_after_a_day_is_not_taken_for_minutes():
    assert [(each.day.day, each.start) for each in timings("March 7 10 pm")] == [(7, time(22))]


@pytest.mark.parametrize(("words", "days"), RECURRENCES.items())
def test_a_recurrence_falls_on_its_days_alone(words, days):
    [timing] = timings(words)
    assert " ".join(f"{day:%m-%d}" for day in timing.first_days(SAID.date(), date(2026, 5, 10))) == days


@pytest.mark.parametrize(
    ("words", "meant"),
    {
        "tmrw 9:30": "03-03 09:30",
        "on the 5th": "03-05",
        "wed": "03-04",
        "in three days": "03-05",
        "next week on Tuesday": "03-10",
        "a week on Friday": "03-13",
        "Friday in two weeks": "03-20",
        "Tuesday week": "03-10",
        "by the end of the month": "03-31",
        "the last Friday in June": "06-26",
        "the third of April": "04-03",
        "in 20 min": "03-02 09:20",
        "in about half an hour": "03-02 09:30",
        "at 3": "03-02 15:00",
        "tonight at 8": "03-02 20:00",
        "Friday morning": "03-06 09:00",
        "fri 1530": "03-06 15:30",
        "Friday at twenty past ten": "03-06 10:20",
        "between 8 and 9pm": "03-02 20:00-21:00",
        "2-4pm": "03-02 14:00-16:00",
        "Friday at 2 for 90 minutes": "03-06 14:00-15:30",
        "at 9am EST": "03-02 15:00",
        "Thursday at 9pm EST": "03-06 03:00",
        "Wednesday and Friday at 4": "03-04 16:00, 03-06 16:00",
        "am Freitag um halb drei": "03-06 14:30",
        "Samstagabend": "03-07 19:00",
        "el 28 a las cinco y cuarto": "03-28 17:15",
        "mercredi entre 13h et 17h": "03-04 13:00-17:00",
        "February 30": "",
        "at 25:00": "",
        "in 9999 years": "",
    }.items(),
)
def test_words_of_time_are_placed(words, meant):
    def shown(timing):
        return f"{timing.day:%m-%d} " + "-".join(f"{each:%H:%M}" for each in (timing.start, timing.end) if each)

    assert ", ".join(shown(each).strip() for each in timings(words)) == meant


def test_a_moment_gives_every_meaning():
    [moment] = moments_of("next Friday at 7", SAID, "pm")
    assert [each.first for each in moment.days] == [date(2026, 3, 13), date(2026, 3, 6)]
    assert moment.starts == (time(19), time(7))


@pytest.mark.parametrize(
    ("words", "unread"),
    [("Easter Monday", "Easter"), ("Tuesday the 9th", "Tuesday the 9th"), ("Friday at about 3 sharp", "")],
)
def test_what_was_passed_over_or_does_not_fit_is_named(words, unread):
    assert moments_of(words, SAID)[0].unread == unread


@pytest.mark.parametrize(
    ("days_later", "told"), [(0, "tomorrow"), (1, "today"), (2, "yesterday"), (9, "on Tuesday 3 March")]
)
def test_an_old_tomorrow_is_retold_as_the_day_it_meant(days_later, told):
    assert retold("Exam tomorrow.", SAID.date(), SAID.date() + timedelta(days=days_later)) == f"Exam {told}."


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
def test_any_words_are_placed_or_left_without_a_fault(words):
    text = " ".join(words)
    if stamp := stamp_in(text):
        assert 0 <= stamp.start < stamp.end <= len(text)
    for found in filter(None, (placed(each, SAID, "") for each in moments_of(text, SAID))):
        assert found.is_past or found.timing.day >= SAID.date()
