from dataclasses import replace
from datetime import UTC, datetime, time

import pytest

from connectors.post import Card, Media, Post
from policies.conditions import Arrival, Judgement, Ruling, concerns, rule_on
from policies.revising import set_by_hand
from policies.values import THINNED, Description, Hours, Reading, Value
from policies.wording import meaning_of

OLA, KIT, ANN = "ola@north.example", "kit@south.example", "ann@home.example"
YES, NO = Judgement(matches=True), Judgement(matches=False)


def post(body="A quiet morning.", **parts):
    return Post(**{"status_id": "1", "author": ANN, "author_id": "a", "body": body, "language": "en"} | parts)


def fold(subject="", **parts):
    return Reading("fold", subject, **parts)


def ruled(reading, of=None, judged=None, **came):
    return rule_on(reading, of or post(), Arrival(**{"handle": ANN} | came), judged)


@pytest.mark.parametrize(
    "parts",
    [
        {"body": "Harrowgate!"},
        {"warning": "harrowgate s2e8"},
        {"poll": ("Harrowgate", "Sleep")},
        {"media": (Media("image", "A still from Harrowgate"),)},
        {"card": Card("https://tv.example", "Harrowgate, reviewed", "")},
        {"quote": post("#HarrowgateFinale")},
        {"tags": ("harrowgate",)},
    ],
)
@pytest.mark.parametrize("judged", [None, NO, YES, Judgement(matches=False, taught=True)])
def test_a_name_matches_in_all_that_is_read_whatever_the_judge_says(parts, judged):
    reading = fold("Harrowgate", words=("Harrowgate",), strength="mild")
    assert ruled(reading, post(**parts), judged) == Ruling("met", "It says “Harrowgate”.")


def test_the_judge_adds_what_is_meant_and_not_named():
    reading = fold("Harrowgate", words=("Harrowgate",))
    assert [ruled(reading, judged=each).outcome for each in (None, YES, NO)] == ["waiting", "judged", "outside"]
    assert ruled(fold(words=("blessed",))).outcome == "outside"


def test_a_subjects_own_word_matches_until_a_correction_says_otherwise():
    tagged = post("#nonleaguefootball")
    assert [ruled(fold("football"), tagged, each).outcome for each in (None, NO, YES)] == ["met", "met", "judged"]
    assert ruled(fold("football"), tagged, Judgement(matches=False, taught=True)).outcome == "outside"
    assert ruled(fold("sport"), post("#transport"), NO).outcome == "outside"
    assert ruled(fold("outrage", kind="tone"), post("A study of outrage"), NO).outcome == "outside"


def test_the_judge_can_rule_out_an_everyday_word_and_never_a_name():
    work, broken = fold("work"), post("It doesn't work #workout")
    answers = (None, NO, Judgement(matches=False, in_doubt=True), YES)
    assert [ruled(work, broken, each).outcome for each in answers] == ["waiting", "outside", "met", "judged"]
    for reading in (replace(work, strict=True), replace(work, words=("work",))):
        assert ruled(reading, broken, NO).outcome == "met"
    for subject, body in [("work", "Herons #work"), ("quill", "So says Quill"), ("harrowgate", "saw harrowgate")]:
        assert ruled(fold(subject), post(body), NO).outcome == "met"


def test_a_subject_set_by_hand_leaves_none_of_the_former_ones_words():
    read = Value("1", "", fold("food and cooking", words=("food", "cooking", "#yum")))
    assert set_by_hand(read, {"subject": "diets"}).reading.words == ("#yum",)
    chosen = set_by_hand(read, {"words": ("cooking",)})
    assert set_by_hand(chosen, {"subject": "diets"}).reading.words == ("cooking",)


@pytest.mark.parametrize(
    ("form", "parts", "came"),
    [
        ("boost", {}, {"boosters": (KIT,), "direct": False}),
        ("reply", {"reply_to": "0"}, {}),
        ("thread", {"reply_to": "0", "reply_to_author_id": "a"}, {}),
        ("reply_to_stranger", {"reply_to": "0", "reply_to_author_id": "b"}, {"to_stranger": True}),
        ("stranger", {}, {"by_stranger": True}),
        ("quote", {"quote": post()}, {}),
        ("poll", {"poll": ("Socks", "Trousers")}, {}),
        ("picture", {"media": (Media("image", "A valley"),)}, {}),
        ("video", {"media": (Media("video", "A valley"),)}, {}),
        ("gif", {"media": (Media("gifv", "A valley"),)}, {}),
        ("audio", {"media": (Media("audio", "A wren"),)}, {}),
        ("no_alt", {"media": (Media("image", "A valley"), Media("image", " "))}, {}),
        ("warning", {"warning": "food"}, {}),
        ("link", {"body": "See https://gazette.example/pier"}, {}),
        ("bot", {"by_bot": True}, {}),
    ],
)
def test_a_form_is_what_the_post_is_and_not_what_it_says(form, parts, came):
    assert ruled(fold(forms=(form,)), post(**parts), **came).outcome == "met"
    assert ruled(fold(forms=(form,)), post(f"All about the {form}")).outcome == "outside"


def test_forms_may_be_wanted_together():
    either = fold(forms=("reply", "bot"))
    both = replace(either, all_forms=True)
    assert [ruled(each, post(by_bot=True)).outcome for each in (either, both)] == ["met", "outside"]
    assert ruled(both, post(by_bot=True, reply_to="0")).why == "It is a reply and is from a bot."


def test_a_boost_is_not_folded_if_the_post_would_have_come_anyway():
    hers = fold(boosters=(OLA,))
    assert ruled(hers, boosters=(OLA,), direct=False).why == f"It was boosted by @{OLA}."
    assert ruled(hers, boosters=(OLA, KIT), direct=False).outcome == "outside"
    assert ruled(hers, boosters=(OLA,)).outcome == ruled(fold(forms=("boost",)), boosters=(OLA,)).outcome == "outside"
    assert ruled(hers, handle=OLA).outcome == "outside"
    assert ruled(replace(hers, action="raise"), boosters=(OLA, KIT)).outcome == "met"


def test_a_server_and_a_site_are_matched_whole():
    server, site = fold(people=("*@north.example",)), fold(sites=("shout.example",))
    assert [ruled(server, handle=each).outcome for each in (OLA, "bo@farnorth.example")] == ["met", "outside"]
    links = ["https://www.Shout.example/a", "https://dailyshout.example", "https://a.example/shout.example", "http://["]
    assert [ruled(site, post(each)).outcome for each in links] == ["met", "outside", "outside", "outside"]
    assert [ruled(fold(sites=("shout",)), post(each)).outcome for each in links[:2]] == ["met", "outside"]


@pytest.mark.parametrize(
    ("language", "body", "why"),
    [
        ("en-GB", "Il pleut.", ""),
        ("fr", "It rains.", "It is in French."),
        ("", "Il pleut depuis ce matin, alors je reste à la maison.", "It is in French."),
        ("und", "Heute habe ich endlich den Keller aufgeräumt.", ""),
        ("", "lol 🙂 https://journal.example/il-pleut-depuis-ce-matin-alors-je-reste", ""),
    ],
)
def test_only_some_languages_goes_by_the_tag_then_the_words_and_shows_in_doubt(language, body, why):
    only = fold(exceptions=(Description(languages=("en", "de")),))
    assert ruled(only, post(body, language=language)) == Ruling("met" if why else "outside", why)


def test_less_of_someone_takes_the_same_half_each_time():
    less = fold(people=(ANN,), share=THINNED)
    taken = [[ruled(less, post(status_id=str(n))).outcome == "met" for n in range(400)] for _ in range(2)]
    assert taken[0] == taken[1]
    assert 170 < sum(taken[0]) < 230


def test_an_exception_needs_all_of_its_parts():
    reading = fold("politics", exceptions=(Description("housing", people=(OLA,)), f"@{KIT}"))
    housing = Judgement(matches=True, exception="housing")
    assert ruled(reading, judged=housing, handle=OLA) == Ruling("excepted", f"It is about “housing” and is by @{OLA}.")
    assert ruled(reading, judged=housing).outcome == ruled(reading, judged=YES, handle=OLA).outcome == "judged"
    assert ruled(reading, judged=YES, handle=KIT).outcome == "excepted"
    assert ruled(reading, handle=KIT).outcome == "outside"  # Not even a strict value waits for the judge there.
    assert reading.judged == fold("politics", exceptions=("housing",))


def test_a_subject_that_is_only_an_exception_spares_what_it_matches():
    reading, bot = fold(forms=("bot",), exceptions=("tides",)), post(by_bot=True)
    assert reading.judged == fold("tides")
    assert [ruled(reading, bot, each).outcome for each in (None, YES, NO)] == ["waiting", "excepted", "met"]
    assert [concerns(reading, each, Arrival(ANN)) for each in (bot, post())] == [True, False]


def test_weekdays_and_hours_start_and_end():
    def due(reading, *moments):
        return [Value("1", "", reading).applies_at(datetime(2026, 3, *each, tzinfo=UTC)) for each in moments]

    nights = fold("work", weekdays=("fri",), hours=Hours(time(18), time(6)))
    friday_into_saturday = (6, 5), (6, 18), (7, 5), (7, 18)
    assert due(nights, *friday_into_saturday) == [False, True, True, False]
    assert due(replace(nights, outside=True), *friday_into_saturday) == [True, False, False, True]
    span = fold("work", since=datetime(2026, 3, 6, tzinfo=UTC), until=datetime(2026, 3, 7, tzinfo=UTC))
    assert due(span, (5, 23), (6, 0), (7, 0)) == [False, True, False]
    assert due(fold("work", question="When?"), (6, 0)) == [False]


@pytest.mark.parametrize(
    ("reading", "meaning"),
    [
        (fold("Quill", words=("Quill",)), "Folds posts about “Quill” or that name it."),
        (fold(words=("#grid", "blessed")), "Folds posts that say “#grid” or “blessed”."),
        (
            fold(exceptions=(Description(languages=("en", "de")),)),
            "Folds every post, except posts in English or German.",
        ),
        (fold(people=(OLA,), share=THINNED), f"Folds half of the posts by @{OLA}."),
        (fold(people=("*@a.example",), forms=("poll",)), "Folds posts by anyone on a.example with a poll."),
        (fold("work", weekdays=("sun", "sat")), "Folds posts about “work”, at weekends."),
        (
            fold("news", hours=Hours(time(7), time(9)), outside=True),
            "Folds posts about “news”, but not from 07:00 to 09:00.",
        ),
    ],
)
def test_a_meaning_says_every_part(reading, meaning):
    assert meaning_of(reading, UTC) == meaning
