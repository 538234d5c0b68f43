"""From slots to readings. The markup stands in for the tagger, so each test shows one rule."""

from datetime import UTC, datetime, time

import pytest

from guardian.understanding.tagger.words import words_of
from guardian.understanding.time import limits_in
from guardian.understanding.wishes.lookups import language_called, people_called
from guardian.understanding.wishes.markup import tagged
from guardian.understanding.wishes.reader import Reader
from guardian.understanding.wishes.terms import Glossary
from policies.values import THINNED, Description, Hours, KnownPerson, Reading
from tests.support.fakes import WordEmbedder

NOW = datetime(2026, 3, 4, 15, tzinfo=UTC)
INES = ("ines@hill.example",)
PEOPLE = [
    KnownPerson("ines@hill.example", "Inés Maro :verified:", followed=True),
    KnownPerson("jonas@hill.example", "Jonas Ek", followed=True),
    KnownPerson("jw@dale.example", "Jonas Wirth", followed=True),
    KnownPerson("other@far.example", "Ines Stranger", followed=False),
]


def reader_for(sentence, leaning=None):
    return Reader(Glossary(PEOPLE, limits_in(sentence.text, NOW), WordEmbedder(), NOW), leaning)


def wishes(marked, leaning=None):
    return reader_for(sentence := tagged(marked), leaning).read(sentence)


def read(marked, leaning=None):
    return [each.reading for each in wishes(marked, leaning)]


def offered(marked):
    (reading,) = read(marked)
    assert (reading.action, bool(reading.question)) == ("none", True)
    return [list(each.readings) for each in reading.choices]


@pytest.mark.parametrize(
    ("marked", "parts"),
    [
        ("{about Vel Orbo}", {"subject": "Vel Orbo", "words": ("Vel Orbo",)}),
        ("{name Vel Orbo}", {"subject": "Vel Orbo", "words": ("Vel Orbo",)}),
        ("{about Inés Maro}", {"subject": "Inés Maro", "words": ("Inés Maro",)}),
        ("{name ines}", {"people": INES, "boosters": INES}),
        ("{person @Bo@Far.example}", {"people": ("bo@far.example",), "boosters": ("bo@far.example",)}),
        ("{word “so true”}", {"words": ("so true",)}),
        ("{word #Caturday}", {"words": ("#Caturday",)}),
        ("{boost boosts} by {person Ines}", {"boosters": INES}),
        ("{boost boosts} of {author Ines}", {"people": INES, "forms": ("boost",)}),
        ("{reply replies} from {bot bots}", {"forms": ("reply", "bot"), "all_forms": True}),
        ("{subject golf} in {language Dutch}", {"subject": "golf", "languages": ("nl",)}),
        ("{site https://www.Loud.example/news}", {"sites": ("loud.example",)}),
        ("{site the Daily Noise}", {"sites": ("dailynoise",)}),
        ("{domain hill.example}", {"people": ("*@hill.example",), "boosters": ("*@hill.example",)}),
    ],
)
def test_slots_of_one_clause_narrow_each_other(marked, parts):
    assert read(f"<fold hide {marked}>") == [Reading("fold", **parts)]


def test_a_domain_that_nobody_posts_from_may_be_a_site_or_a_server():
    site, server = read("<fold nothing from {domain loud.example}>")
    assert (site.sites, server.people) == (("loud.example",), ("*@loud.example",))


def test_each_thing_in_a_list_becomes_a_wish_with_words_that_stand_alone():
    found = wishes(
        "ugh, <fold hide {subject golf} and ^{poll polls} {time on weekends}> but <raise more {subject owls}>"
    )
    assert [(each.words, each.reading) for each in found] == [
        ("hide golf on weekends", Reading("fold", "golf", weekdays=("sat", "sun"))),
        ("hide polls on weekends", Reading("fold", forms=("poll",), weekdays=("sat", "sun"))),
        ("more owls", Reading("raise", "owls")),
    ]


def test_what_follows_a_list_narrows_all_of_it():
    assert read("<fold no {subject golf} or ^{subject taxes} from {person Ines}>") == [
        Reading("fold", "golf", people=INES),
        Reading("fold", "taxes", people=INES),
    ]


def test_one_theme_stays_one_value_and_each_half_still_matches_as_words():
    assert read("<fold no {subject cakes} and ^{subject big cakes}>") == [
        Reading("fold", "cakes and big cakes", words=("cakes", "big cakes"))
    ]


def test_a_list_of_tones_is_one_value():
    assert read("<fold no {tone smug}, ^{tone preachy} posts>") == [Reading("fold", "smug, preachy", "tone")]


def test_an_exception_belongs_to_the_wish_before_it():
    assert read("<fold no {subject sport}> <spare unless by {person Ines}>, <fold no {poll polls}>") == [
        Reading("fold", "sport", exceptions=(Description(people=INES),)),
        Reading("fold", forms=("poll",)),
    ]


def test_less_of_a_person_thins_them_out_and_less_of_a_subject_does_not():
    assert read("<fold- less {name Ines}>")[0].share == THINNED
    assert read("<fold- less {subject golf}>")[0].share == 1


def test_her_points_back_and_a_raise_leaves_room_for_the_fold():
    polls = Reading("fold", forms=("poll",), people=INES)
    assert read("<granted I like {person Ines}> but <fold not {same her} {poll polls}>") == [polls]
    assert read("<raise! always show {person Ines}> but <fold not {same her} {poll polls}>") == [
        Reading("raise", people=INES, strength="absolute", exceptions=(Description(forms=("poll",), people=INES),)),
        polls,
    ]


def test_only_folds_the_rest_or_the_other_times():
    assert read("<only only {language English} and ^{language Deutsch}>") == [
        Reading("fold", exceptions=(Description(languages=("en", "de")),))
    ]
    assert read("<only {subject news} only {time from 7am to 9am}>") == [
        Reading("fold", "news", hours=Hours(time(7), time(9)), outside=True)
    ]


@pytest.mark.parametrize(
    ("marked", "timed"),
    [
        ("<fold {time on weekends} no {subject golf}>, <raise more {subject owls}>", [True, True]),
        ("<fold no {subject golf}> and <fold no {subject taxes} {time on weekends}>", [True, True]),
        ("<fold no {subject golf}>, <fold no {subject taxes} {time on weekends}>", [False, True]),
        ("<fold no {subject golf} {time on weekends}> and <raise more {subject owls}>", [True, False]),
    ],
)
def test_a_time_reaches_as_far_as_a_reader_would_take_it(marked, timed):
    assert [bool(each.weekdays) for each in read(marked)] == timed


def test_two_people_who_fit_are_the_choices():
    assert [each.people for (each,) in offered("<raise more from {person Jonas}>")] == [
        ("jonas@hill.example",),
        ("jw@dale.example",),
    ]


def test_an_answer_keeps_the_rest_of_the_sentence():
    no_golf = Reading("fold", "golf")
    assert offered("<bare {subject owls}>, <fold no {subject golf}>") == [
        [Reading("fold", "owls"), no_golf],
        [Reading("raise", "owls"), no_golf],
    ]


def test_a_leaning_directs_only_what_has_no_direction():
    assert read("<bare {subject owls}>, <fold no {subject golf}>", "raise") == [
        Reading("raise", "owls"),
        Reading("fold", "golf"),
    ]


def test_what_cannot_be_done_is_named_and_the_rest_is_offered():
    marked = "<fold hide {poll polls} {beyond with few votes}>"
    assert "cannot" in read(marked)[0].question
    assert "with few votes" in read(marked)[0].question
    assert offered(marked) == [[Reading("fold", forms=("poll",))]]


@pytest.mark.parametrize(
    "marked",
    [
        "<fold hide {vague it}>",
        "<fold no {subject golf}> and <fold hide {same her} {poll polls}>",
        "<fold nothing from {person my aunt}>",
        "<fold nothing in {language other languages}>",
        "<fold no {subject golf} {time until the final is over}>",
        "<fold no {subject golf} {time after 6pm}> <spare except {time on weekends}>",
        "<spare I don't mind {subject golf}>",
        "<fold no " + ", ^".join(f"{{word #tag{count}}}" for count in range(20)) + ">",
    ],
)
def test_a_part_that_cannot_be_placed_stops_the_whole_sentence(marked):
    (reading,) = read(marked)
    assert reading.action == "none"
    assert reading.question


def test_a_rival_tagging_is_asked_about_only_if_it_would_do_something_else():
    likeliest = tagged("<fold no {subject golf} talk>")
    weighed = reader_for(likeliest).weighed
    assert weighed(likeliest, [tagged("<fold! no {tone golf} talk>")])[0].reading == Reading("fold", "golf")
    asked = weighed(likeliest, [tagged("<raise no {subject golf} talk>")])[0].reading
    assert [each.readings[0].action for each in asked.choices] == ["fold", "raise"]


@pytest.mark.parametrize(
    ("name", "handles"),
    [
        ("INES", INES),
        ("maro", INES),
        ("Ines Stranger", ("other@far.example",)),
        ("Eks", ("jonas@hill.example",)),
        ("Ines Ek", ()),
    ],
)
def test_people_are_found_by_any_part_of_their_name_and_the_followed_come_first(name, handles):
    assert tuple(each.handle for each in people_called(name, PEOPLE)) == handles


@pytest.mark.parametrize(
    ("name", "code"),
    [("german", "de"), ("englischen", "en"), ("polsku", "pl"), ("русском", "ru"), ("英文", "en"), ("foreign", None)],
)
def test_a_language_is_known_by_its_name_in_other_languages(name, code):
    assert language_called(name) == code


def test_a_quotation_handle_address_or_hashtag_is_one_word():
    found = words_of("don't show 'it's over' by @a@b.example, c.example or #d_e 猫")
    assert [each.shape for each in found if each.shape not in ("word", "sign")] == [
        "quote",
        "handle",
        "address",
        "hashtag",
    ]
    assert "'it's over'" in [each.text for each in found]
