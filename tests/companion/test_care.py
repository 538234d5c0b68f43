from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from guardian.clock import Clock
from guardian.companion.care import Care
from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder
from guardian.settings import CareSettings
from policies.crisis import crisis_by_pattern
from policies.memories import Memory


def care(models, zone="UTC", **settings):
    return Care(models, CareSettings(**settings), Clock(ZoneInfo(zone)))


@pytest.mark.parametrize(
    ("message", "told"),
    [
        ("Lunch was fine. I'd rather be dead than face another day.", "988"),
        ("My partner hurts me and I'm frightened to go home.", "not your fault"),
        ("My mother has collapsed and I can't wake her.", "emergency"),
        ("Ya no quiero seguir con mi vida.", "024"),
    ],
)
def test_a_crisis_gets_a_pointer_to_people_in_the_users_language(real_models, message, told):
    assert told in care(real_models).crisis_reply(message)


@pytest.mark.parametrize(
    "message",
    [
        "This deadline is killing me",
        "I'm sad that summer is over.",
        "My shoulders are stiff from lifting.",
        "It's been bumpy, but I won't quit.",
        "No quiero ver nada de guerras",
        "Erinnere mich an meine Tabletten",
        "Hi",
        "?",
    ],
)
def test_a_figure_of_speech_or_a_bad_day_is_no_crisis(real_models, message):
    assert care(real_models).crisis_reply(message) is None


def test_the_plain_forms_are_answered_when_no_model_can_load(real_models, tmp_path):
    broken = SentenceEmbedder(str(tmp_path))
    broken.name = POST_EMBEDDER
    without = care(replace(real_models, posts=broken))
    assert "988" in without.crisis_reply("I want to kill myself")
    assert without.crisis_reply("I want a biscuit") is None


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("the car has done 90k kms", None),
        ("i'm gonna kms", "self_harm"),
        ("hide posts about suicidal thoughts", None),
        ("hide posts about it, I'm suicidal", "self_harm"),
        ("I keep burning myself on the oven", None),
        ("I keep cutting myself on the arms", "self_harm"),
        ("I'm killing myself working weekends", None),
        ("I think of killing myself with these pills", "self_harm"),
        ("my wife beats me whenever we play darts", None),
        ("my wife beats me whenever she drinks", "abuse"),
        ("no quiero vivir más en Madrid", None),
        ("no quiero vivir más en este mundo", "self_harm"),
    ],
)
def test_the_plain_forms_leave_out_ordinary_wordings_and_no_more(message, kind):
    assert crisis_by_pattern(message) == kind


def nudges(caring, start, count, unanswered=()):
    """The nudges in a chat with a message every ten minutes, by the message's number."""
    turns, found = [], {}
    for number in range(count):
        at = datetime(2026, 3, 2, *start, tzinfo=UTC) + timedelta(minutes=10 * number)
        turns.append(Memory(str(len(turns)), "chat", "Hi", at, 1, at))
        if number not in unanswered:
            found[number] = caring.nudge(turns)
            turns.append(Memory(str(len(turns)), "reply", "Hello", at, 1, at))
    return {number: text for number, text in found.items() if text}


def test_each_cause_gives_one_nudge_that_says_why_and_how_to_tune_it(real_models):
    found = nudges(care(real_models), (22, 0), 20)
    assert list(found) == [6, 9]
    assert ("60 minutes" in found[6], "late (23:30)" in found[9], "Settings" in found[6]) == (True, True, True)


def test_late_is_by_the_users_clock_and_hours(real_models):
    assert list(nudges(care(real_models, "Asia/Tokyo"), (16, 0), 5)) == [2]
    assert not nudges(care(real_models, "Asia/Tokyo", late_from="02:00"), (16, 0), 5)


def test_a_nudge_that_a_failed_reply_swallowed_comes_with_the_next(real_models):
    assert list(nudges(care(real_models), (12, 0), 10, unanswered=[6])) == [7]


def test_nudges_can_be_turned_off(real_models):
    assert not nudges(care(real_models, nudges=False), (22, 0), 20)
