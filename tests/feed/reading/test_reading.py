import time as clock
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from guardian.feed.reading import read_value
from guardian.feed.reading.fitting import fingerprint, training_cases
from guardian.feed.reading.heads import shipped_heads
from policies.values import MAX_STATEMENT_LENGTH, Hours, Reading

BERLIN = ZoneInfo("Europe/Berlin")
WEDNESDAY = datetime(2026, 3, 4, 15, tzinfo=BERLIN)


@pytest.fixture(scope="module")
def read(embedder):
    read_value("No politics", now=WEDNESDAY, embedder=embedder)  # Loading the model stays out of the timed test.
    return lambda statement: read_value(statement, now=WEDNESDAY, embedder=embedder)


def midnight(month, day):
    return datetime(2026, month, day, tzinfo=BERLIN)


@pytest.mark.parametrize(
    ("statement", "action", "subject"),
    [
        ("No politics", "fold", "politics"),
        ("more local birdwatching", "raise", "local birdwatching"),
        ("I'm dieting, so hide posts about cakes and sweets", "fold", "cakes and sweets"),
        ("I'm trying to quit poker; keep it out of my feed", "fold", "poker"),
        ("No football, cricket or golf", "fold", "football, cricket or golf"),
        ("Snakes give me the creeps", "fold", "Snakes"),
    ],
)
def test_the_subject_is_the_users_own_words_without_the_wish_or_the_reason(read, statement, action, subject):
    assert read(statement) == Reading(action, subject)


@pytest.mark.parametrize(
    ("statement", "action"),
    [
        ("I don't want to see chess", "fold"),
        ("I don't want to miss chess", "raise"),
        ("I've had enough of chess", "fold"),
        ("I can't get enough of chess", "raise"),
        ("I love chess", "raise"),
        ("I love chess but I need a break", "fold"),
        ("Stop showing me chess", "fold"),
        ("Stop hiding chess", "raise"),
        ("I don't want too much chess", "fold"),
        ("I don't reckon I need chess in my feed", "fold"),
    ],
)
def test_negation_and_idiom_do_not_turn_a_wish_round(read, statement, action):
    assert read(statement) == Reading(action, "chess")


@pytest.mark.parametrize(
    ("statement", "action", "subject"),
    [
        ("Hide Stop the Boats posts", "fold", "Stop the Boats"),
        ("more posts about eating out", "raise", "eating out"),
        ("more block printing", "raise", "block printing"),
        ("Hate speech should be hidden", "fold", "Hate speech"),
    ],
)
def test_a_subject_may_hold_words_that_sound_like_a_wish(read, statement, action, subject):
    reading = read(statement)
    assert (reading.action, reading.subject) == (action, subject)


@pytest.mark.parametrize(
    ("statement", "action", "subject"),
    [
        ("No quiero ver nada de fútbol", "fold", "fútbol"),
        ("Je ne veux plus voir de politique", "fold", "politique"),
        ("Ich will nichts über Vögel verpassen", "raise", "Vögel"),
        ("Mais gatos", "raise", "gatos"),
        ("Non mostrarmi il calcio", "fold", "calcio"),
        ("Geen voetbal meer", "fold", "voetbal"),
        ("Jeg vil ikke se noe om fotball", "fold", "fotball"),
    ],
)
def test_a_value_can_be_stated_in_another_language(read, statement, action, subject):
    assert read(statement) == Reading(action, subject)


@pytest.mark.parametrize("statement", ["Don't flatter me so much", "I want to spend more time outdoors"])
def test_a_value_about_the_companion_or_life_leaves_the_feed_alone(read, statement):
    assert read(statement) == Reading("none")


@pytest.mark.parametrize(
    "statement", ["more cats, less politics", "hide it", "I don't mind politics", "politics", "🙂"]
)
def test_an_unclear_sentence_gets_a_question_and_does_nothing(read, statement):
    reading = read(statement)
    assert reading.action == "none"
    assert reading.question


def test_a_manner_of_writing_is_a_tone(read):
    assert read("fewer snide, sneering posts") == Reading("fold", "snide, sneering", kind="tone")


@pytest.mark.parametrize(
    ("statement", "strength"),
    [("a bit less sport", "mild"), ("less sport", "normal"), ("never show me sport", "absolute")],
)
def test_strength_follows_the_wording(read, statement, strength):
    assert read(statement) == Reading("fold", "sport", strength=strength)


@pytest.mark.parametrize(
    ("statement", "exception"),
    [
        ("less outrage, but I still want climate science", "climate science"),
        ("No politics, but local news is fine", "local news"),
        ("no sport except from @Bo@x.social", "@bo@x.social"),
    ],
)
def test_an_exception_is_kept_apart_from_the_wish(read, statement, exception):
    reading = read(statement)
    assert (reading.action, reading.exceptions, reading.people) == ("fold", (exception,), ())


def test_a_value_can_be_about_a_person(read):
    assert read("never hide @Ana@example.social.") == Reading(
        "raise", strength="absolute", people=("ana@example.social",)
    )
    assert read("hide cars from @bo@x.social") == Reading("fold", "cars", people=("bo@x.social",))


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("after 6 pm", 18, 6),
        ("after 6", 18, 6),
        ("before 9", 0, 9),
        ("between 9 and 5", 9, 17),
        ("from 7 to 9 pm", 19, 21),
        ("between 10pm and 7am", 22, 7),
        ("in the evenings", 18, 0),
    ],
)
def test_a_value_can_keep_to_daily_hours(read, words, start, end):
    assert read(f"no work talk {words}") == Reading("fold", "work", hours=Hours(time(start), time(end)))


@pytest.mark.parametrize(
    ("words", "until"),
    [
        ("until Sunday", midnight(3, 9)),
        ("until Sunday at 9pm", midnight(3, 8) + timedelta(hours=21)),
        ("until 20 March", midnight(3, 21)),
        ("until June", midnight(6, 1)),
        ("this month", midnight(4, 1)),
        ("for a week", WEDNESDAY + timedelta(days=7)),
    ],
)
def test_a_value_can_expire_and_a_named_day_is_included(read, words, until):
    reading = read(f"nothing about the finale {words}")
    assert (reading.action, reading.subject, reading.until) == ("fold", "finale", until)


def test_a_german_date_is_not_taken_for_an_hour(read):
    assert read("Keine Politik bis 5. April") == Reading("fold", "Politik", until=midnight(4, 6))


def test_an_end_with_no_date_is_asked_about_while_the_value_applies(read):
    reading = read("no politics until the election is over")
    assert (reading.action, reading.subject, reading.until) == ("fold", "politics", None)
    assert "until the election is over" in reading.question


@pytest.mark.parametrize("statement", ["I DON’T WANT TO MISS OTTERS!!!", "i dont want to miss otters 🦦❤️"])
def test_capitals_apostrophes_and_emoji_do_not_matter(read, statement):
    reading = read(statement)
    assert (reading.action, reading.subject.lower()) == ("raise", "otters")


PIECES = "no not more hide keep it out but except until for after between and 9 24 pm 999 years , . @a@b.c l' me I is"
SENTENCES = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=120).map(" ".join)
REPEATS = st.text("a.@-'1: ", min_size=1, max_size=4).map(lambda text: text * MAX_STATEMENT_LENGTH)


@seed(1)
@settings(max_examples=60, deadline=None, database=None)
@given(statement=st.text(min_size=1) | SENTENCES | REPEATS)
def test_any_text_gets_a_reading_in_bounded_time(read, statement):
    started = clock.thread_time()
    reading = read(statement[:MAX_STATEMENT_LENGTH])
    assert clock.thread_time() - started < 5
    assert reading.action == "none" or reading.subject or reading.people


def test_the_first_value_waits_for_no_fitting_because_the_shipped_weights_are_current(embedder):
    assert shipped_heads().embedder == embedder.name
    assert shipped_heads().fingerprint == fingerprint(training_cases()), "Run python -m guardian.feed.reading"


@pytest.mark.parametrize("subject", ["family life", "time travel", "missing cats", "stop signs", "questions about tax"])
def test_a_plain_request_is_followed_whatever_its_subject(read, subject):
    assert read(f"I don't want to see {subject}").action == "fold"
    assert read(f"More posts about {subject}").action == "raise"
