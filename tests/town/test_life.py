"""What residents do, with a stand-in for the language model."""

import re
from itertools import pairwise

import pytest

from guardian.town.hours import DAY
from guardian.town.meetings import spoken
from tests.support.towns import HAMLET


def place_at(life, minute):
    stay = [each for each in life["stays"] if each["leaves"] <= minute][-1]
    return stay["place"] if stay["arrives"] <= minute else None


def test_news_travels_only_by_meeting_or_following_and_brings_people_to_the_party(towns, model):
    town = towns.lived(residents=8)
    chronicle, party = towns.chronicle(town), town["news"][0]
    lives, follows = chronicle["lives"], {each["name"]: each["follows"] for each in chronicle["scenario"]["resident"]}
    assert party["knew_first"] == 1 < party["know_now"] == party["claims"]
    assert {each["origin"] for each in party["reached"]} == {"start", "heard", "read"}
    for knower in party["reached"][1:]:
        name, source, minute = knower["name"], knower["source"], knower["minute"]
        if knower["origin"] == "read":
            assert source in follows[name]
        else:
            assert place_at(lives[name], minute) == place_at(lives[source], minute) is not None
    assert party["came"]
    assert all(place_at(lives[name], DAY + 20 * 60) == "Kettle Café" for name in party["came"])
    assert len(model.prompts) <= town["model_calls"] <= 12 * 8 * 2
    for life in lives.values():
        assert all(one["arrives"] <= other["leaves"] for one, other in pairwise(life["stays"]))
        own = {each["id"] for each in life["memories"]}
        assert all(own >= set(each["cites"]) for each in life["memories"])
    assert any(each["cites"] for life in lives.values() for each in life["memories"] if each["origin"] == "reflection")


def test_nobody_learns_what_the_model_never_said(towns, model):
    reply_to = model.reply_to
    model.reply_to = lambda prompt: re.sub(r"I am throwing[^\n]*", "Lovely weather, dear friend.", reply_to(prompt))
    party = towns.lived(residents=6)["news"][0]
    assert (party["know_now"], party["came"]) == (1, [])
    assert not [each for each in model.prompts if "lantern" in each and "Mara" not in each]


def test_nobody_comes_whose_own_plan_does_not_take_them(towns, model):
    reply_to = model.reply_to
    model.reply_to = lambda prompt: re.sub(r"Evening: .*", "Evening: Home - resting", reply_to(prompt))
    party = towns.lived(residents=6)["news"][0]
    assert (party["know_now"] > 1, party["came"]) == (True, [])


def test_a_claim_with_no_memory_is_counted_and_is_no_knowledge(towns, model):
    reply_to = model.reply_to
    model.reply_to = lambda prompt: "Yes, of course." if "A neighbour asks:" in prompt else reply_to(prompt)
    [comet] = towns.lived(toml="talks_a_day = 0\nposts_a_day = 0\n" + HAMLET)["news"]
    assert (comet["know_now"], comet["claims"], comet["unsupported_claims"]) == (1, 2, 1)


def test_news_of_today_changes_the_rest_of_the_day(towns):
    town = towns.lived(toml=HAMLET.replace("over the hills", "the Inn this evening"))
    first, second = towns.chronicle(town)["lives"]["Bo"]["plans"]
    assert second["minute"] == town["news"][0]["reached"][1]["minute"] > first["minute"]
    assert second["blocks"][-1] == {"part": "Evening", "place": "Inn", "doing": "dropping in"}


@pytest.mark.parametrize(
    ("without", "absent"),
    [("memory", {"heard", "read", "saw"}), ("planning", {"plan"}), ("reflection", {"reflection"})],
)
def test_a_faculty_can_be_left_out(towns, without, absent):
    def origins(**asked):
        lives = towns.chronicle(towns.lived(residents=4, days=1, **asked))["lives"]
        return {each["origin"] for life in lives.values() for each in life["memories"]}

    assert origins() & absent
    assert not origins(without=without) & absent


@pytest.mark.parametrize("rubbish", ["", "<|im_start|>", "Go to http://spam.example now.", "I am a real human."])
def test_unusable_replies_are_tried_twice_and_life_goes_on(towns, model, rubbish):
    model.reply_to = lambda _: rubbish
    town = towns.lived(toml=HAMLET)
    [run], bo = town["runs"], towns.chronicle(town)["lives"]["Bo"]
    assert run["retried"] == run["gave_up"] == run["model_calls"] / 2 > 0
    assert run["calls_a_resident_day"] <= 12
    assert [each["place"] for each in bo["stays"]] == ["Hut", "Mill", "Hut", "Hut"]


def test_a_seed_gives_one_history(towns):
    def history(seed):
        chronicle = towns.chronicle(towns.lived(residents=4, days=1, seed=seed))
        return chronicle["talks"], chronicle["posts"]

    assert history(5) == history(5) != history(6)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ('(sighing) "Not again." She turns away. "Go home', "Not again. Go home"),
        ("“Hello, Bo!” *waves*", "Hello, Bo!"),
        ('Ada calls it "the comet"', 'Ada calls it "the comet"'),
    ],
)
def test_only_what_is_said_aloud_is_heard(written, said):
    assert spoken(written) == said


def test_a_part_of_the_day_that_is_left_open_costs_only_that_part(towns, model):
    model.reply_to = lambda _: "Morning: Inn - tea\nMidday: None\nAfternoon: Inn - darts\nEvening: Home - bed"
    [plan] = towns.chronicle(towns.lived(toml=HAMLET))["lives"]["Bo"]["plans"]
    assert [each["place"] for each in plan["blocks"]] == ["Inn", "Mill", "Inn", "Hut"]
