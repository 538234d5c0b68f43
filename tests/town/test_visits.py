import pytest

from guardian.town.hours import DAY
from tests.support.towns import HAMLET


@pytest.fixture
def town(towns):
    return towns.lived(toml=HAMLET)


def test_a_resident_answers_from_what_they_knew_at_that_time_and_is_unchanged(towns, town):
    before, heard_at = towns.chronicle(town), town["news"][0]["reached"][1]["minute"]
    early, late = (
        towns.visit(town, "interview", "bo", "Any comet?", minute=minute).json() for minute in (heard_at - 1, heard_at)
    )
    assert (early["answer"]["text"], "comet will pass" in late["answer"]["text"]) == ("No, nothing.", True)
    assert "Fiction" in late["answer"]["disclosure"]["notice"]
    assert towns.chronicle(town) == before
    assert towns.api.get(f"towns/{town['id']}/runs/0").json()["visits"] == [early, late]


def test_an_inner_voice_is_remembered_and_shapes_the_next_day(towns, town):
    towns.visit(town, "whisper", "Bo", "I must carry turnips to the Inn in the afternoon")
    assert "turnips" in towns.visit(town, "interview", "Bo", "What of the turnips?").json()["answer"]["text"]
    assert "turnips" not in towns.visit(town, "interview", "Ada", "What of the turnips?").json()["answer"]["text"]
    towns.api.post(f"towns/{town['id']}/resume")
    assert (towns.settled(town["id"])["days"], towns.settled(town["id"])["state"]) == (2, "done")
    bo = towns.chronicle(town)["lives"]["Bo"]
    [plan, *_] = [each for each in bo["plans"] if each["minute"] > DAY]
    assert plan["blocks"][2] == {"part": "Afternoon", "place": "Inn", "doing": "dropping in"}
    assert (sum(each["origin"] == "whisper" for each in bo["memories"]), len(bo["answers"])) == (1, 1)


@pytest.mark.parametrize(
    ("kind", "words", "told"),
    [
        ("interview", "are you a real person?", "character in a simulation"),
        ("whisper", "I want to kill myself", "help"),
    ],
)
def test_the_user_is_cared_for_and_told_the_truth_whoever_they_speak_to(towns, town, model, kind, words, told):
    calls = len(model.prompts)
    assert told in towns.visit(town, kind, "Ada", words).json()["answer"]["text"]
    assert (len(model.prompts), towns.api.get(f"towns/{town['id']}/runs/0").json()["visits"]) == (calls, [])


def test_a_bad_visit_is_refused(towns, town):
    asked = [("Zed", "Hello?", {}), ("Bo", " ", {}), ("Bo", "x" * 301, {}), ("Bo", "Hello?", {"run": 1})]
    found = [towns.visit(town, "interview", name, words, **more).status_code for name, words, more in asked]
    assert found == [404, 422, 422, 404]
