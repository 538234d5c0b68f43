from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from guardian.understanding.commitments import calls_off, hours_in, names_a_coming_day, retold, sentence_for

MONDAY = date(2026, 3, 2)
SAID = datetime(2026, 3, 2, 9, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.mark.parametrize(
    ("said", "days_ahead"),
    [
        ("My interview is on Thursday.", [3]),
        ("Dentist tomorrow", [1]),
        ("We fly the day after tomorrow.", [2]),
        ("Choir tonight!", [0]),
        ("The exam is next Wednesday.", [9]),
        ("Her birthday is on the 10th of March.", [8]),
        ("Deadline: 2026-03-13", [11]),
        ("I call my mother every Sunday.", [6, 13]),
        ("I saw her on Thursday.", []),
        ("The exam was moved from Tuesday to Friday.", [4]),
        ("I swam forty lengths and feel calm today.", []),
        ("Lovely weather today.", []),
        ("Swimming tonight cleared my head.", []),
        ("I always feel low on Sunday evenings.", []),
        ("I hate Mondays.", []),
        ("I’ve got a date on Friday.", [4]),
        ("I need to ring the bank today.", [0]),
        ("I made an appointment for Thursday.", [3]),
        ("Jo rang, the viewing is on Friday at 3pm.", [4]),
        ("I was ill, and stayed in on Friday until 3pm.", []),
        ("Jo asked if I could come on Friday.", []),
        ("Is the shop open on Friday?", []),
        ("See you on February 30.", []),
        ("tmrw: standup 9:30", [1]),
        ("Haircut on the 5th", [3]),
        ("Vet on Wed", [2]),
        ("The tax is due in three days.", [3]),
        ("Pottery next week on Tuesday", [8]),
        ("Call on Thursday at 9pm EST", [4]),
        ("Book club is the first Thursday of every month.", [3]),
        ("Swimming every Wednesday until 10 March", [2]),
        ("Bins every other Tuesday", [1]),
        ("I upgraded to 10.3.26 and sat in the sun.", []),
    ],
)
def test_a_commitment_falls_on_the_day_it_names(said, days_ahead):
    assert [n for n in range(-7, 15) if sentence_for(said, SAID, MONDAY + timedelta(days=n))] == days_ahead


@pytest.mark.parametrize(
    ("days_later", "told"), [(0, "tomorrow"), (1, "today"), (2, "yesterday"), (9, "on Tuesday 3 March")]
)
def test_an_old_tomorrow_is_retold_as_the_day_it_meant(days_later, told):
    assert retold("Exam tomorrow.", MONDAY, MONDAY + timedelta(days=days_later)) == f"Exam {told}."


@pytest.mark.parametrize(
    ("said", "hours"),
    [
        ("Interview on Thursday at 2pm", "14:00-15:00"),
        ("Dentist tomorrow at 9:15", "09:15-10:15"),
        ("Call at 3", "15:00-16:00"),
        ("Choir tonight at 8", "20:00-21:00"),
        ("Swim on Friday morning", "09:00-10:00"),
        ("Workshop from 2 to 4pm", "14:00-16:00"),
        ("Train 06:40 tomorrow", "06:40-07:40"),
        ("It was moved from 10am to Friday at 4pm", "16:00-17:00"),
        ("Party at 11:30pm", "23:30-23:59"),
        ("The essay is due by 10 March", None),
        ("Meet at 25:00", None),
        ("Call between 8 and 9pm", "20:00-21:00"),
        ("Workshop 2-4pm", "14:00-16:00"),
        ("Webinar at 9am EST", "15:00-16:00"),
        ("Dinner on Friday at half seven", "19:30-20:30"),
        ("Tonight I have choir at 8", "20:00-21:00"),
        ("Lunch with Bo on Friday", "12:00-13:00"),
        ("Lunch with Bo on Friday at 1", "13:00-14:00"),
        ("We won 3-1, and the final is on Friday", None),
    ],
)
def test_a_commitment_takes_the_hours_it_names(said, hours):
    found = hours_in(said, SAID)
    assert (found and f"{found.start:%H:%M}-{found.end:%H:%M}") == hours


@pytest.mark.parametrize(
    ("later", "off"),
    [
        ("The dentist cancelled.", True),
        ("My dentist appointment was moved to Friday.", True),
        ("The Tuesday yoga appointment is cancelled.", False),
        ("I dread the dentist.", False),
        ("Was the dentist cancelled?", False),
    ],
)
def test_later_words_call_off_only_what_they_name(later, off):
    assert calls_off(later, "I have a dentist appointment on Tuesday.") == off


@pytest.mark.parametrize(
    ("asked", "coming"),
    [("Am I free on Friday?", True), ("Was I free last Friday?", False), ("Does that work in Python?", False)],
)
def test_a_question_of_free_time_names_a_day_to_come(asked, coming):
    assert names_a_coming_day(asked, SAID) == coming
