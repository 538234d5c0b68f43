from guardian.feed.judge.assessment import judged_as
from guardian.store.scores import StoredScore
from tests.support.posts import receive, settle


def test_a_preview_lists_the_flips_and_saves_nothing(app, api):
    football, _ = receive(app, "football", "soup")
    preview = api.post("values/preview", json={"statement": "No football"}).json()
    [flip] = preview["flips"]
    assert (flip["was"], flip["post"]["id"], flip["post"]["verdict"]["action"]) == ("show", football, "fold")
    assert api.get("values").json()["items"] == []


def test_each_part_of_a_reading_can_be_edited_and_cleared(api):
    path = "values/" + api.post("values", json={"statement": "No football"}).json()["id"]
    parts = {"people": ["@Ana@far.example"], "hours": {"start": "18:00", "end": "06:00"}, "until": "2026-03-08T18:00"}
    assert api.patch(path, json=parts | {"exceptions": ["the cup"], "strict": True}).json()["meaning"] == (
        "Folds posts by @ana@far.example about “football”, except “the cup”, from 18:00 to 06:00, "
        "until Sun 08 Mar 2026, 18:00, even in doubt."
    )
    cleared = {"people": [], "hours": None, "until": None, "exceptions": [], "strict": False}
    assert api.patch(path, json=cleared).json()["meaning"] == "Folds posts about “football”."


def test_an_unclear_sentence_does_nothing_and_gets_a_question(api):
    value = api.post("values", json={"statement": "football"}).json()
    assert (value["action"], value["meaning"]) == ("none", "Does nothing until you answer its question.")
    assert [each["readings"][0]["action"] for each in value["reading"]["choices"]] == ["fold", "raise"]


def test_a_contradiction_is_answered_with_how_it_ends(api):
    api.post("values", json={"statement": "No football"})
    [warning] = api.post("values", json={"statement": "More football"}).json()["warnings"]
    assert "contradicts “No football”" in warning
    assert "show the post" in warning


def test_a_proposal_is_marked_as_ai_and_becomes_a_value_on_a_yes(app, api, browser):
    api.post(f"feed/{receive(app, 'To the moon')[0]}/corrections", json={"action": "fold", "because": "No crypto"})
    settle(app)
    [proposal] = api.get("proposals").json()["items"]
    assert proposal["statement"]["disclosure"]["ai_generated"]
    assert "AI</span> Fewer posts about crypto" in browser.get("/feed").text
    assert api.post(f"proposals/{proposal['id']}/accept").json()["statement"] == "Fewer posts about crypto"
    assert api.delete(f"proposals/{proposal['id']}").status_code == 404


def test_a_question_is_answered_by_a_correction(app, api, browser):
    value = app.values.state("No football")
    [post] = receive(app, "penalty kicks")
    settle(app)
    doubtful = StoredScore(judged_as(value.reading), 0.45, "entailment", 0, None, None)
    app.store.scores.save(value.id, {app.store.posts.get(post).text_hash: doubtful})
    [question] = api.get("questions").json()["items"]
    assert "Does this fall under" in browser.get("/").text
    api.post(f"feed/{post}/corrections", json={"action": question["if_yes"], "value_id": question["value_id"]})
    assert (api.get("questions").json()["items"], api.get(f"feed/{post}").json()["verdict"]["action"]) == ([], "fold")
