from datetime import UTC, datetime

import pytest

from policies.values import Description, Reading, Value
from tests.support.posts import actions, make_post, receive, settle
from tests.support.readings import with_fixed_readings


@pytest.fixture
def app(app):
    return with_fixed_readings(app)


def add(api, statement, **parts):
    return api.post("values", json={"statement": statement, **parts}).json()


def edit(api, value, **parts):
    return api.patch(f"values/{value['id']}", json=parts).json()


def held(api):
    return [(each["statement"], each["meaning"]) for each in api.get("values").json()["items"]]


def test_two_wishes_become_two_values_and_saying_them_again_adds_none(api):
    first = add(api, "less football, more birds")
    assert [(each["action"], each["changed"]) for each in (first, *first["also"])] == [("fold", True), ("raise", True)]
    again = add(api, "less football, more birds")
    assert [(each["id"], each["changed"]) for each in (again, *again["also"])] == [("1", False), ("2", False)]
    assert add(api, "No FOOTBALL!")["id"] == "1"
    assert held(api) == [
        ("less football", "Folds posts about “football”."),
        ("more birds", "Raises posts about “birds”."),
    ]


def test_a_span_that_is_said_again_starts_anew_in_the_same_value(api, now):
    first = add(api, "No football for a week")
    now.advance(days=9)
    again = add(api, "no football for a week")
    assert (again["id"], len(held(api))) == (first["id"], 1)
    assert datetime.fromisoformat(again["until"]) > now()


def test_saving_says_how_many_recent_posts_it_catches(api, app):
    assert add(api, "hide boosts")["catch"]["text"] == "There are no posts to try it on yet."
    receive(app, "#nonleaguefootball", "Soup", make_post("Football, @me?", mention_ids=("1",)))
    value = add(api, "No football")
    assert value["catch"]["text"] == "It catches 1 of your 3 recent posts so far, and Guardian is still reading."
    settle(app)
    assert api.get(f"values/{value['id']}/catch").json()["text"] == "It catches 1 of your 3 recent posts."
    assert add(api, "hide boosts")["catch"]["text"] == "It catches none of your 3 recent posts."
    assert add(api, "Keep your replies short")["catch"]["text"] == "It does nothing to your feed."


def test_a_question_does_nothing_until_it_is_answered(api, app):
    posts = receive(app, *(make_post("Hello", author=f"ola@{at}.example") for at in ("north", "south")))
    asked = add(api, "hide Ola", until="2030-01-01T00:00")
    assert (asked["action"], actions(app, posts)) == ("none", ["show", "show"])
    assert "from 1 to 2" in api.post("values/1/answer", json={"choice": 3}).json()["detail"]

    answered = api.post("values/1/answer", json={"choice": 2}).json()
    assert (answered["reading"]["question"], answered["until"], len(answered["also"])) == (None, asked["until"], 1)
    assert actions(app, posts) == ["fold", "fold"]
    assert api.post("values/1/answer", json={"choice": 1}).status_code == 409
    assert edit(api, answered, statement="hide Ola.")["reading"] == answered["reading"]
    assert add(api, "hide Ola")["reading"]["question"] is None


def test_an_answer_that_is_held_already_leaves_one_value(api):
    add(api, "Not her", action="fold", people=["ola@north.example"])
    assert api.post(f"values/{add(api, 'hide Ola')['id']}/answer", json={"choice": 1}).json()["id"] == "1"
    assert len(held(api)) == 1


def test_a_hand_edit_lasts_unless_the_new_words_change_that_part(api):
    value = add(api, "No football")
    edit(api, value, subject="soccer", exceptions=["the cup"], until="2030-01-01T00:00", strict=True)
    limits = "except “the cup”, until Tue 01 Jan 2030, 00:00, even in doubt."
    assert edit(api, value, statement="No football.")["meaning"] == f"Folds posts about “soccer”, {limits}"
    assert edit(api, value, statement="No tennis")["meaning"] == f"Folds posts about “tennis”, {limits}"
    assert edit(api, value, statement="hide Ola")["action"] == "none"
    answered = api.post("values/1/answer", json={"choice": 1}).json()
    assert answered["meaning"] == f"Folds posts by @ola@north.example, {limits}"


def test_a_reason_quotes_what_is_in_force(api, app):
    [post] = receive(app, "tennis")
    edit(api, add(api, "No football"), subject="tennis")
    assert app.feed.post(post).verdict.reasons[0].statement == "Fold posts about “tennis”"


def test_every_part_can_be_set_as_people_type_it(api, app):
    typed = {"words": [" #WordGrid"], "forms": ["poll", "bot"], "all_forms": True, "languages": ["german", "pt-BR"]}
    typed |= {"sites": ["https://www.Shout.example/a"], "people": ["@Ola@north.example"], "boosters": ["south.example"]}
    typed |= {"weekdays": ["Sunday", "mon"], "hours": "9:00 - 17:00", "outside": True, "since": "2026-04-01"}
    typed |= {"share": 0.25, "exceptions": ["language:French is:reply", {"words": ["solved"]}, "tone: kind"]}
    value = edit(api, add(api, "No football"), **typed)
    assert value["by_hand"] == sorted(typed)
    assert value["meaning"] == (
        "Folds 25% of the posts by @ola@north.example or boosted by anyone on south.example with a poll and from a bot "
        "in German or Portuguese with a link to shout.example about “football” or that say “#WordGrid”, "
        "except posts that are replies in French, posts that say “solved”, posts with the tone “kind”, "
        "but not on Mondays and Sundays from 09:00 to 17:00, from Wed 01 Apr 2026, 00:00."
    )
    whole = {part: given for part, given in value["reading"].items() if part not in ("question", "choices")}
    assert edit(api, value, **whole)["changed"] is False

    edit(api, add(api, "No tennis"), every_post=True, exceptions=["language:en"])
    assert app.values.get("2").reading == Reading("fold", exceptions=(Description(languages=("en",)),))


@pytest.mark.parametrize(
    ("parts", "advice"),
    [
        ({"people": ["Ola Berg"]}, "write a handle"),
        ({"languages": ["Elvish"]}, "such as German"),
        ({"sites": ["the daily shout"]}, "a site's address"),
        ({"hours": "evenings"}, "18:00-06:00"),
        ({"exceptions": [{}]}, "which posts"),
        ({"exceptions": ["is:banana"]}, "poll"),
        ({"subject": "", "exceptions": ["the cup"]}, "needs a subject"),
        ({"outside": True}, "hours or weekdays"),
        ({"since": "2030-01-02", "until": "2030-01-01"}, "before it starts"),
    ],
)
def test_a_part_that_could_not_work_is_refused_with_advice(api, parts, advice):
    assert advice in edit(api, add(api, "No football"), **parts)["detail"]
    assert held(api) == [("No football", "Folds posts about “football”.")]


def test_a_revision_can_be_brought_back_even_after_removal(api):
    edit(api, add(api, "No football"), statement="No tennis")
    api.delete("values/1")
    assert api.post("values/1/revert", json={"revision": 9}).status_code == 404
    assert api.post("values/1/revert", json={"revision": 1}).json()["revision"] == 3
    assert held(api) == [("No football", "Folds posts about “football”.")]


def test_an_old_reading_stays_until_the_new_one_is_taken(api, app):
    until = datetime(2030, 1, 1, tzinfo=UTC)
    app.values.save(Value("", "hide boosts", Reading("fold", "boosts", until=until), by_hand=frozenset(["until"])))
    app.values.save(Value("", "less football, more birds", Reading("fold", "football")))
    app.values.save(Value("", "No tennis", Reading("fold", "tennis")))
    app.store.db.rows("UPDATE value_revisions SET is_outdated = 1")
    before = held(api)
    assert [len(each["instead"]) for each in api.get("values/offers").json()["items"]] == [1, 2]
    assert held(api) == before

    assert api.post("values/1/offer").json()["meaning"] == "Folds posts that are boosts, until Tue 01 Jan 2030, 00:00."
    api.delete("values/2/offer")
    assert (api.get("values/offers").json()["items"], held(api)[1:]) == ([], before[1:])
    assert api.post("values/2/offer").status_code == 409


def test_a_preview_covers_each_wish_and_a_day_that_is_not_today(api, app):
    receive(app, "football", "birds", "soup")
    preview = api.post("values/preview", json={"statement": "less football, more birds", "weekdays": ["sat"]}).json()
    assert sorted(each["post"]["verdict"]["action"] for each in preview["flips"]) == ["fold", "raise"]
    assert (len(preview["also"]), held(api)) == (1, [])
