from guardian.models.kit import ModelKit
from tests.support.towns import HAMLET

ONLINE = "talks_a_day = 0\n" + HAMLET.replace('words = ["comet"]', 'words = ["comet"]\nunwanted = true')


def test_the_real_judge_keeps_folded_news_from_those_who_have_the_rule(open_towns, real_models, model):
    towns = open_towns(models=ModelKit(real_models.posts, real_models.memories, real_models.entailer, chat=model))
    town = towns.lived("town-rehearsals", toml=ONLINE, rule="No astronomy", seeds=2)
    compared, once = town["comparison"], {"least": 1, "mean": 1, "most": 1}
    assert [(each["seed"], each["has_rule"]) for each in town["runs"]] == [(1, False), (1, True), (2, False), (2, True)]
    assert (compared["news"][0]["without_rule"]["least"], compared["news"][0]["with_rule"]) == (2, once)
    assert (compared["folded_rightly"], compared["folded_wrongly"]["most"], compared["missed"]["most"]) == (once, 0, 0)
    assert "simulation and no forecast" in town["caveat"]
    assert len(model.prompts) < town["model_calls"]


def test_a_rule_that_folds_nothing_changes_nothing(towns):
    town = towns.lived("town-rehearsals", scenario="rumour", residents=4, rule='Hide the word "zebra"', seeds=1)
    free, ruled = (towns.chronicle(town, run) for run in (0, 1))
    assert free["lives"] == ruled["lives"]
    assert town["comparison"]["missed"]["least"] > 0


def test_a_rule_can_be_one_residents_and_can_name_another(towns):
    town = towns.lived("town-rehearsals", scenario="rumour", residents=4, rule="Mute Vic", seeds=1, users=["tilda"])
    folded = [each for each in towns.chronicle(town, 1)["posts"] if each["folded_for"]]
    assert {(each["author"], *each["folded_for"]) for each in folded} == {("Vic", "Tilda")}


def test_the_users_own_values_act_and_no_copy_of_them_stays(towns):
    towns.api.post("values", json={"statement": 'Hide posts with the words "comet" or "zzyzx"'})
    town = towns.lived("town-rehearsals", toml=ONLINE, my_values=True, seeds=1)
    assert town["comparison"]["folded_rightly"]["least"] == 1
    files = [each for each in (towns.app.home.data / "towns").rglob("*") if each.is_file()]
    assert not [each for each in files if b"zzyzx" in each.read_bytes()]


def test_a_rehearsal_needs_one_rule_that_acts(towns):
    def refusal(**asked):
        answer = towns.api.post("town-rehearsals", json={"toml": HAMLET} | asked)
        assert answer.status_code in (409, 422)
        return answer.json()["detail"]

    assert "needs one rule" in refusal()
    assert "needs one rule" in refusal(rule="No comets", my_values=True)
    assert "None of your values" in refusal(my_values=True)
    assert "what to hide or raise" in refusal(rule="I want to be a better father")
    assert "No resident is named “Zed”" in refusal(rule="No comets", users=["Zed"])
