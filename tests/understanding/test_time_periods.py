from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guardian.understanding.time import period_in

TODAY = date(2026, 3, 4)  # A Wednesday.
PERIODS = {
    "What did I say last Tuesday?": "2026-03-03",
    "what did I say last Wednesday": "2026-02-25",
    "What did I do on Tuesday last week?": "2026-02-24",
    "yesterday": "2026-03-03",
    "the day before yesterday": "2026-03-02",
    "three days ago": "2026-03-01",
    "this morning": "2026-03-04",
    "last week": "2026-02-23 2026-03-01",
    "last weekend": "2026-02-28 2026-03-01",
    "in the past week": "2026-02-25 2026-03-04",
    "the last 3 days": "2026-03-01 2026-03-04",
    "last 3 days": "2026-03-01 2026-03-04",
    "last month": "2026-02-01 2026-02-28",
    "4 months ago": "2025-11-01 2025-11-30",
    "in March": "2026-03-01 2026-03-31",
    "last March": "2025-03-01 2025-03-31",
    "in April": "2025-04-01 2025-04-30",
    "in January last year": "2025-01-01 2025-01-31",
    "on 3 June, 2023": "2023-06-03",
    "on May 3rd": "2025-05-03",
    "What is Bo doing in August 2023?": "2023-08-01 2023-08-31",
    "in the last week of August 2023": "2023-08-01 2023-08-31",
    "between 11 and 15 August 2023": "2023-08-11 2023-08-15",
    "over the weekend": "2026-02-28 2026-03-01",
    "on the 2nd": "2026-03-02",
    "What did we see during the trip last year?": "2025-01-01 2025-12-31",
    "in 2024": "2024-01-01 2024-12-31",
    "2025-12-24": "2025-12-24",
}


@pytest.mark.parametrize(("query", "days"), PERIODS.items())
def test_a_period_is_read(query, days):
    days = [date.fromisoformat(day) for day in days.split()]
    period = period_in(query, TODAY)
    assert (period.first, period.last) == (days[0], days[-1])


def test_what_is_left_of_a_question_is_its_topic():
    query = "What did I cook on 3 June, 2023 for Bo?"
    assert period_in(query, TODAY).cut_from(query).split() == ["What", "did", "I", "cook", "for", "Bo?"]


@pytest.mark.parametrize(
    "query", ["May I ask?", "What's on Thursday?", "Who is April?", "my last job", "2026-13-45", "Python 3.11.12"]
)
def test_what_names_no_past_period_gives_none(query):
    assert period_in(query, TODAY) is None


@given(
    st.lists(st.sampled_from([*" ".join(PERIODS).split(), "999", "0", "years", "31", "feb"])),
    st.dates(date(1990, 1, 1), date(2100, 1, 1)),
)
def test_any_words_give_a_period_in_order_or_none(words, today):
    period = period_in(" ".join(words), today)
    assert period is None or period.first <= period.last
