from datetime import date, timedelta

import pytest

from policies.commitments import looks_ahead_to, retold

MONDAY = date(2026, 3, 2)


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
        ("Is the shop open on Friday?", []),
        ("See you on February 30.", []),
    ],
)
def test_a_commitment_falls_on_the_day_it_names(said, days_ahead):
    assert [n for n in range(-7, 15) if looks_ahead_to(said, MONDAY, MONDAY + timedelta(days=n))] == days_ahead


@pytest.mark.parametrize(
    ("days_later", "told"), [(0, "tomorrow"), (1, "today"), (2, "yesterday"), (9, "on Tuesday 3 March")]
)
def test_an_old_tomorrow_is_retold_as_the_day_it_meant(days_later, told):
    assert retold("Exam tomorrow.", MONDAY, MONDAY + timedelta(days=days_later)) == f"Exam {told}."
