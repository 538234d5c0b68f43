import pytest

from connectors.errors import InputError
from guardian.mind.grounding import not_a_pattern, unsupported
from tests.support.notes import note
from tests.support.posts import receive, settle
from tests.support.talk import words

RUNNING = ("I love running by the river.", "My running makes the river mornings calm.")


def test_a_reflection_cites_the_related_memories_it_came_from(app, model):
    first, second, _ = note(app, *RUNNING, "Bus late.")
    model.replies = ["You find calm in running."]
    [reflection] = app.reflector.reflect()
    assert (reflection.text, reflection.cites) == ("You find calm in running.", (first.id, second.id))
    assert reflection.disclosure.model == "scripted"


@pytest.mark.parametrize(
    "insight", ["You collect stamps.", "You go running 12 times a week.", "You go running with Maria."]
)
def test_an_insight_that_the_memories_do_not_support_is_dropped(app, model, insight):
    note(app, *RUNNING)
    model.replies = [insight]
    assert app.reflector.reflect() == []


def test_a_retelling_is_no_insight(app, model):
    note(app, *RUNNING)
    model.replies = [
        "You love running by the river, and your running makes the river mornings calm, "
        "so you go running by the river in the calm mornings."
    ]
    assert app.reflector.reflect() == []
    assert "retells" in app.store.outputs.newest(1)[0].flag


def test_the_real_entailment_model_catches_a_reversed_detail(real_models):
    notes = ["I sleep well after a run.", "Coffee after lunch keeps me awake."]
    assert unsupported("You sleep well when you have been running.", notes, real_models.entailer) is None
    assert unsupported("You sleep badly after a run.", notes, real_models.entailer)


def test_a_true_summary_of_several_notes_passes_and_one_false_clause_fails_it(real_models):
    notes = ["My cat hates the hoover.", "I have an exam on Friday and I'm nervous.", "I slept badly."]
    true = (
        "You mentioned your cat hates the hoover, and you're nervous about an exam. You also said that you slept badly."
    )
    assert unsupported(true, notes, real_models.entailer) is None
    assert unsupported(true.replace("nervous", "relaxed"), notes, real_models.entailer)


def test_a_pattern_needs_two_occasions_that_bear_it_out(real_models):
    twice = ["I worked late. I slept badly.", "I worked late again. Another bad night's sleep."]
    assert not_a_pattern("You sleep badly when you work late.", twice, real_models.entailer) is None
    assert not_a_pattern("You sleep well when you work late.", twice, real_models.entailer)
    assert not_a_pattern("You sleep badly when you work late.", [twice[0], "I got the job!"], real_models.entailer)


def test_an_insight_is_not_repeated(app, model):
    model.replies = ["You find calm in running."]
    for _ in range(2):
        note(app, *RUNNING)
        assert len(app.reflector.reflect()) == 1


@pytest.mark.parametrize("origin", [{"speaker": "Ana"}, {"source": "import:notes.md"}])
def test_words_that_may_be_someone_elses_become_no_belief_about_the_user(app, model, origin):
    note(app, *RUNNING, **origin)
    assert (app.digests.make(app.clock.today()).reflections, model.prompts) == ([], [])
    assert app.acquaintance.beliefs().facts == []


def test_reflection_is_due_once_enough_importance_has_piled_up(app):
    note(app, "My father died on Sunday and I miss him.")
    assert not app.reflector.is_due()
    note(app, *["My father died on Sunday and I miss him."] * 6)
    assert app.reflector.is_due()
    app.reflector.reflect()
    assert not app.reflector.is_due()


def test_a_reflection_builds_on_an_earlier_one_and_goes_with_its_evidence(app, model, now):
    first, _ = note(app, *RUNNING)
    model.replies = ["You find calm running by the river."]
    [trunk] = app.reflector.reflect()
    now.advance(days=1)
    note(app, "I find running by the river calm before my exams.")
    model.replies = ["Does running keep me calm?", "You manage exams through running."]
    [branch] = app.reflector.reflect()
    assert trunk.id in branch.cites
    assert "Does running keep me calm?" in [each.text for each in app.store.outputs.newest(5)]

    app.memory.forget([first.id])
    assert [each for each in app.memory.newest(9) if each.kind == "reflection"] == []


def test_the_schedule_waits_for_something_to_recur(app, model):
    model.replies = ["You find calm in running."]
    for remark, reflections in zip(RUNNING, (0, 1), strict=True):
        note(app, remark)
        assert len(app.reflector.reflect(by_schedule=True)) == reflections


def test_a_rejected_reflection_stays_rejected(open_app, model):
    app = open_app()
    note(app, *RUNNING)
    model.replies = ["You find calm in running."]
    app.reflector.reject(app.reflector.reflect()[0].id)

    app = open_app()
    note(app, *RUNNING)
    assert app.reflector.reflect() == []
    assert "you rejected one like it" in app.store.outputs.newest(1)[0].flag
    with pytest.raises(InputError, match="not one of Guardian's reflections"):
        app.reflector.reject(app.memory.newest(1)[0].id)


def test_it_asks_once_when_corrections_depart_from_a_value_and_changes_nothing(app):
    value = app.values.state("No football")
    posts = receive(app, *(f"football {word}" for word in ("derby", "final", "replay")))
    settle(app)
    for post in posts:
        assert app.reflector.reflect() == []
        app.corrections.correct(post, "show")
    app.reflector.reflect()
    [question] = app.reflector.reflect()
    assert question.text.startswith("You said “No football”, yet you have overruled it on 3 posts")
    assert len(question.cites) == 4
    assert [question.text in words(app, "Hello") for _ in range(2)] == [True, False]
    assert app.digests.make(app.clock.today()).question.text == question.text
    assert app.values.all() == [value]
