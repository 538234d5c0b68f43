"""The whole reader, on the real embedder and the shipped weights."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guardian.understanding.tagger.fitting import fingerprint
from guardian.understanding.wishes import read_wishes
from guardian.understanding.wishes.fitting import SENTENCES
from guardian.understanding.wishes.markup import drawn
from guardian.understanding.wishes.tags import NETWORKS
from policies.values import MAX_STATEMENT_LENGTH, THINNED, WEEKDAYS, Description, Hours, KnownPerson, Reading

BERLIN = ZoneInfo("Europe/Berlin")
WEDNESDAY = datetime(2026, 3, 4, 15, tzinfo=BERLIN)
CORA = ("cora@hill.example",)
PEOPLE = [KnownPerson(CORA[0], "Cora Dellow", followed=True)]


@pytest.fixture(scope="module")
def read(embedder):
    def read_(text, leaning=None):
        found = read_wishes(text, now=WEDNESDAY, embedder=embedder, people=PEOPLE, leaning=leaning)
        return [each.reading for each in found]

    return read_


def gist(readings):
    return [(each.action, each.subject) for each in readings]


def midnight(month, day):
    return datetime(2026, month, day, tzinfo=BERLIN)


@pytest.mark.parametrize("member", range(NETWORKS.members))
def test_the_shipped_weights_were_fitted_to_these_examples(member):
    with np.load(NETWORKS.weights_of(member)) as saved:
        assert saved["fingerprint"] == fingerprint(NETWORKS, drawn(SENTENCES, member)), (
            "Refit them, as docs/wishes.md says."
        )


@pytest.mark.parametrize(
    ("text", "action", "subject"),
    [
        ("No politics", "fold", "politics"),
        ("more local birdwatching", "raise", "local birdwatching"),
        ("I'm dieting, so hide posts about cakes", "fold", "cakes"),
        ("Snakes give me the creeps", "fold", "Snakes"),
        ("I don't want to see chess", "fold", "chess"),
        ("I don't want to miss chess", "raise", "chess"),
        ("I've had enough of chess", "fold", "chess"),
        ("I can't get enough of chess", "raise", "chess"),
        ("I love chess but I need a break", "fold", "chess"),
        ("Stop hiding chess", "raise", "chess"),
        ("more block printing", "raise", "block printing"),
        ("I don't want to see stop signs", "fold", "stop signs"),
        ("I DON’T WANT TO MISS OTTERS!!!", "raise", "OTTERS"),
        ("i dont want to miss otters 🦦❤️", "raise", "otters"),
        ("No quiero ver nada de fútbol", "fold", "fútbol"),
        ("Je ne veux plus voir de politique", "fold", "politique"),
        ("Ich will nichts über Vögel verpassen", "raise", "Vögel"),
        ("Geen voetbal meer", "fold", "voetbal"),
        ("野球の話はもういい", "fold", "野球"),
        ("im fine with politics just not the doom", "fold", "doom"),
        ("no AI slop", "fold", "AI slop"),
    ],
)
def test_the_subject_is_the_users_own_words_and_idiom_does_not_turn_a_wish_round(read, text, action, subject):
    assert gist(read(text)) == [(action, subject)]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("less sneering", Reading("fold", "sneering", "tone")),
        ("a bit less sport", Reading("fold", "sport", strength="mild")),
        ("never show me sport", Reading("fold", "sport", strength="absolute")),
        ("No politics, but local news is fine", Reading("fold", "politics", exceptions=("local news",))),
        ("no severance spoilers!! im only on s2e3", Reading("fold", "severance", words=("severance",))),
        ('mute "show me more"', Reading("fold", words=("show me more",))),
        ("hide reblogs", Reading("fold", forms=("boost",))),
        ("hide replies to people i dont follow", Reading("fold", forms=("reply_to_stranger",))),
        ("only english and german pls", Reading("fold", exceptions=(Description(languages=("en", "de")),))),
        ("never hide @Ana@example.social.", Reading("raise", strength="absolute", people=("ana@example.social",))),
        ("hide cars from @bo@x.social", Reading("fold", "cars", people=("bo@x.social",))),
        (
            "less cora dellow, love her but she posts too much",
            Reading("fold", people=CORA, boosters=CORA, share=THINNED),
        ),
    ],
)
def test_a_wish_can_say_more_than_a_subject(read, text, reading):
    assert read(text) == [reading]


@pytest.mark.parametrize(
    ("text", "subject", "times"),
    [
        ("mute trump for 2 wks", "trump", {"until": WEDNESDAY + timedelta(days=14)}),
        ("no tech talk mon-fri after 6pm", "tech", {"weekdays": WEEKDAYS[:5], "hours": Hours(time(18), time(6))}),
        ("no work stuff on weekends", "work", {"weekdays": ("sat", "sun")}),
        (
            "only show me news between 7 and 9 in the morning",
            "news",
            {"hours": Hours(time(7), time(9)), "outside": True},
        ),
        ("No football until 6pm on Sunday", "football", {"until": midnight(3, 8) + timedelta(hours=18), "hours": None}),
        ("No football through Sunday", "football", {"until": midnight(3, 9)}),
        ("No football starting Monday", "football", {"since": midnight(3, 9)}),
        ("Keine Politik bis 5. April", "Politik", {"until": midnight(4, 6)}),
        ("no black friday", "black friday", {"weekdays": (), "until": None}),
    ],
)
def test_a_time_limits_the_wish_and_is_no_part_of_its_subject(read, text, subject, times):
    (reading,) = read(text)
    assert (reading.action, reading.subject) == ("fold", subject)
    assert {name: getattr(reading, name) for name in times} == times


@pytest.mark.parametrize("text", ["im so tired of golf", "no sex stuff"])
def test_plain_words_are_no_weekday_of_another_language(read, text):
    (reading,) = read(text)
    assert (reading.action, reading.weekdays, reading.until) == ("fold", (), None)


def test_two_wishes_become_two_readings(read):
    assert gist(read("i love birds and im sick of elon musk")) == [("raise", "birds"), ("fold", "elon musk")]


@pytest.mark.parametrize(
    ("text", "leaning", "meant"),
    [
        ("birds and poetry, no crypto", "raise", [("raise", "birds"), ("raise", "poetry"), ("fold", "crypto")]),
        ("More science, fewer ads", "raise", [("raise", "science"), ("fold", "ads")]),
        ("celebrity gossip", "fold", [("fold", "celebrity gossip")]),
    ],
)
def test_an_answer_to_more_of_or_less_of_keeps_the_directions_that_it_states(read, text, leaning, meant):
    assert gist(read(text, leaning)) == meant


@pytest.mark.parametrize(
    "text", ["Don't flatter me so much", "I want to spend more time outdoors", "No phone after 10pm"]
)
def test_a_value_about_the_companion_or_life_leaves_the_feed_alone(read, text):
    assert read(text) == [Reading("none")]


@pytest.mark.parametrize(
    "text", ["hide it", "I don't mind politics", "politics", "🙂", "no politics until the election is over"]
)
def test_an_unclear_sentence_gets_a_question_and_does_nothing(read, text):
    (reading,) = read(text)
    assert reading.action == "none"
    assert reading.question


def test_a_wish_that_cannot_be_carried_out_gets_an_honest_answer_and_the_nearest_thing(read):
    (reading,) = read("hide posts I'd disagree with")
    assert reading.action == "none"
    assert "cannot" in reading.question
    assert gist(reading.choices[0].readings) == [("fold", "heated arguments")]


PIECES = (
    'no not more hide keep it her but except only until for after and 9 pm , . @a@b.example #c "d" polls golf Cora 猫'
)
SOUPS = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=40).map(" ".join)
REPEATS = st.text("a.@-'1: ", min_size=1, max_size=4).map(lambda text: text * MAX_STATEMENT_LENGTH)


@given(text=st.text(min_size=1) | SOUPS | REPEATS)
def test_any_text_is_read_in_its_own_words_or_asked_about(read, text):
    readings = read(text[:MAX_STATEMENT_LENGTH])
    assert readings
    for reading in readings:
        assert not reading.question or (reading.action == "none" and len(readings) == 1)
        assert all(word in text for word in " ".join([reading.subject, *reading.words]).split())
