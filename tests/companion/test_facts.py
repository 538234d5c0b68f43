from datetime import timedelta

import pytest

from guardian.store.memories import NewMemory
from policies.facts import in_words
from tests.support.notes import found, note
from tests.support.posts import settle
from tests.support.talk import say, words


@pytest.fixture
def real_app(open_app, real_models):
    return open_app(models=real_models)


def tell(app, now, *texts):
    said = []
    for text in texts:
        now.advance(days=1)
        said += note(app, text)
    settle(app)
    return said


def standing(app):
    return list(map(in_words, app.facts.standing()))


def successors(app, memories):
    return [app.memory.get(memory.id).superseded_by for memory in memories]


def test_the_new_fact_wins_and_the_old_one_stays_as_history(real_app, now):
    app = real_app
    old, other, new = tell(app, now, "I live in Porto.", "I love the bridges in Porto.", "I moved to Lisbon.")

    assert successors(app, [old, other, new]) == [new.id, None, None]
    homes = [(each.value, each.since, each.stands) for each in app.facts.with_history() if each.attribute == "home"]
    assert homes == [("Porto", old.at, False), ("Lisbon", new.at, True)]
    assert found(app, "Where do I live?")[0] == new.text
    assert found(app, "Where did I use to live?")[0] == old.text


@pytest.mark.parametrize(
    ("old", "new", "supersedes"),
    [
        ("I'm vegetarian.", "I’m no longer vegetarian.", True),
        ("My sister is vegetarian.", "I'm no longer vegetarian.", False),
        ("I work at the library.", "I started a new job at the museum.", True),
        ("I work at the library.", "First day at the museum today, everyone was kind.", True),
        ("I work for the council.", "I started working at nine this morning.", False),
        ("I love Thai food.", "I hate Thai food.", True),
        ("I love Thai food.", "I hate Indian food.", False),
        ("My dentist appointment is on Thursday.", "My dentist appointment was moved to Monday.", True),
        ("My dentist appointment is on Thursday.", "My hair appointment was moved to Monday.", False),
        ("Coffee with Jo on Saturday at 10.", "I don't drink coffee any more.", False),
        ("I live in Porto.", "I moved to the sofa.", False),
        ("I live in Porto.", "Got a message from Tomas: I moved to Lyon", False),
        ("I live in Porto.", "<changed:home Tom's been moved to {value the Leeds office}>", False),
        ("I work at the library.", "<changed:work shes been made {value head of sales}>", False),
        ("I live in Porto.", "Anna has moved to Lyon.", False),
        ("I live in Kyoto.", "I moved to Kyoto from Nara.", False),
        ("My favourite colour is green.", "My favourite colour is now orange.", True),
        ("I live in Porto.", "If I moved to Lisbon, I would miss the river.", False),
    ],
)
def test_only_a_real_change_supersedes(real_app, now, old, new, supersedes):
    first, second = tell(real_app, now, old, new)
    assert successors(real_app, [first]) == [second.id if supersedes else None]


def test_neither_other_speakers_nor_imports_change_a_fact_about_the_user(app, now):
    tell(app, now, "I live in Porto.")
    now.advance(days=1)
    note(app, "I moved to Lisbon.", speaker="Bo")
    app.memory.imports.take("diary.md", "I moved to Faro.")
    app.memory.add([NewMemory("reflection", "I moved to Braga.", now())])
    settle(app)
    assert standing(app) == ["home: Porto"]


def test_forgetting_the_new_fact_revives_the_one_before(app, now):
    porto, lisbon, faro = tell(
        app, now, *(f"<changed:home we are in {{value {town}}} now>" for town in ("Porto", "Lisbon", "Faro"))
    )
    app.memory.forget([faro.id])
    assert (successors(app, [porto, lisbon]), standing(app)) == ([lisbon.id, None], ["home: Lisbon"])
    app.memory.forget([lisbon.id])
    assert (successors(app, [porto]), standing(app)) == ([None], ["home: Porto"])


def test_a_note_that_is_dated_to_the_past_replaces_nothing_newer(app, now):
    note(app, "<fact:home I live in {value Porto}>")
    now.moment -= timedelta(days=400)
    note(app, "<changed:home I moved to {value Braga}>")
    assert standing(app) == ["home: Porto"]


def test_a_change_is_told_and_can_be_undone(app):
    assert words(app, "<fact:home i live in {value Cork}>").endswith("\n\nRemembered: Cork (home).")
    assert words(app, "<changed:home we moved to {value Galway}>").endswith("Updated: Galway (home), in place of Cork.")
    say(app, "<undo undo that>")
    assert standing(app) == ["home: Cork"]


def test_a_fact_says_whom_it_is_about_and_giving_a_food_up_ends_no_allergy(app):
    note(
        app,
        "<fact:people {value my son Al} is six>. <fact:allergy {who He} is allergic to {value eggs}>",
        "<fact:allergy I react to {value nuts}>",
        "<ended:habit I don't eat {value nuts} any more>",
    )
    assert list(map(in_words, app.facts.for_safety())) == ["allergy (my son Al): eggs", "allergy: nuts"]


def test_a_fact_that_is_mended_by_hand_is_what_the_model_gets(app, model):
    note(app, "<fact:home I live in {value Leeds}> <fact:pet with {value a cat}>")
    app.facts.state("home", "York", in_place_of=app.facts.standing()[0].id)
    say(app, "<recall:home where do I live>")
    assert ("York" in model.prompts[-1], "Leeds" in model.prompts[-1]) == (True, False)
    say(app, "<recall:pet what pet have I>")
    assert "with a cat" in model.prompts[-1]


def test_the_digest_tells_what_was_new_and_not_what_was_told_again(app, now):
    note(app, "<fact:pet I have {value a cat}>", "<plan {what vet} {when friday 3pm}>")
    now.advance(days=1)
    note(
        app,
        "<fact:pet as I said I have {value a cat}>",
        "<fact:home I live in {value Ely}>",
        "<cancel {what vet} is off>",
    )
    news = app.digests.get(app.clock.today()).news
    assert [(each.kind, each.text) for each in news] == [("fact", "home: Ely"), ("cancelled", "vet")]
