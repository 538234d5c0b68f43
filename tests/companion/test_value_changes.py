from datetime import timedelta

import pytest

from tests.support.talk import extras, say, words


def held(app):
    return [each.statement for each in app.values.all()]


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_a_follow_up_amends_the_mute_whether_or_not_it_is_in_force(app, now, is_confirmed):
    say(app, "<wish mute crypto for a week>")
    if is_confirmed:
        say(app, "<yes yes>")
    say(app, "<move actually make it {when two weeks}>")
    say(app, "<yes yes>")
    [value] = app.values.all()
    assert (value.statement, value.reading.until) == ("Mute crypto for two weeks", now() + timedelta(days=14))


def test_an_exception_is_added_and_undone(app):
    app.values.state("No sport")
    for message in ("<except let {what tennis} through the {topic sport} filter>", "<yes yes>"):
        say(app, message)
    assert app.values.all()[0].reading.exceptions == ("tennis",)
    say(app, "<undo undo>")
    assert (held(app), app.values.all()[0].reading.exceptions) == (["No sport"], ())


def test_a_value_is_paused_listed_and_woken(app, now):
    value = app.values.state("No football")
    for message in ("<pause pause the {topic football} mute {when for 3 days}>", "<yes yes>"):
        say(app, message)
    assert app.values.get(value.id).snoozed_until(now()) == now() + timedelta(days=3)
    assert "“No football”: Folds posts about “football”. It is paused." in words(app, "<values what are my rules>")
    for message in ("<resume turn {topic football} back on>", "<yes yes>"):
        say(app, message)
    assert app.values.get(value.id).snoozed_until(now()) is None


def test_one_action_holds_every_change_and_a_commitment_beside_it_waits_for_no_yes(app):
    app.values.state("No tennis")
    reply = say(app, "<unmute unmute {topic tennis}> and then <wish hide golf>. <plan {what vet} {when friday 3pm}>")
    assert (held(app), len(app.commitments.coming())) == (["No tennis"], 1)
    app.actions.confirm(action := extras(app, reply).action.id)
    assert held(app) == ["Hide golf"]
    app.actions.undo(action)
    assert held(app) == ["No tennis"]


@pytest.mark.parametrize(
    ("message", "then"),
    [
        ("No more politics", ["No tennis", "No more politics"]),
        ("No more football", ["No tennis", "No more football"]),
        ("No more tennis", ["No tennis"]),
        ("delete the tennis filter", []),
    ],
)
def test_no_more_of_a_subject_mutes_it_and_never_ends_its_mute(app, message, then):
    app.values.state("No tennis")
    say(app, message)
    say(app, "<yes yes>")
    assert held(app) == then


def test_asking_for_more_of_what_is_muted_takes_the_mute_away(app):
    app.values.state("No football")
    for message in ("<wish show me more football>", "<yes yes>"):
        say(app, message)
    assert held(app) == ["Show me more football"]
