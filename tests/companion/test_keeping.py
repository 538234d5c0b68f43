"""What a message does to the commitments. It is Monday 2 March, at nine."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest

from connectors.errors import UnavailableError
from guardian.companion.commitments.wording import occurrence_in_words
from guardian.understanding.messages.markup import FOLDER, lines_of
from tests.support.notes import files_with, note
from tests.support.talk import extras, say, unmarked, words

DENTIST = "<plan {what dentist} {when thursday 3pm}> ugh"
CHOIR = "<plan {what choir} is {when every tuesday at 7pm}>"


def diary(app, days=16):
    today = app.clock.today()
    found = app.commitments.on(today, today + timedelta(days=days))
    return [f"{each.commitment.title}, {occurrence_in_words(each, today)}" for each in found]


def test_a_commitment_is_noted_with_a_line_and_undone_without_the_model(app, model):
    reply = say(app, DENTIST)
    assert (reply.reply.text, diary(app)) == ("Noted: dentist, Thu 5 Mar, 15:00.", ["dentist, Thu 5 Mar, 15:00"])
    assert (extras(app, reply).action, extras(app, reply).noted.can_undo) == (None, True)
    assert "dentist" in words(app, "<undo undo>")
    assert (diary(app), model.prompts) == ([], [])


def test_several_things_share_their_day(app):
    say(app, "<plan {when tmrw}: {what standup} {when 9:30}>, <plan:pm {what vet} {when at 2}>")
    assert diary(app) == ["standup, Tue 3 Mar, 09:30", "vet, Tue 3 Mar, 14:00"]


@pytest.mark.parametrize(
    ("change", "then"),
    [
        ("<move my {what dentist appointment} has been moved {when to 4pm}>", "Thu 5 Mar, 16:00"),
        ("<move {what the dentist} is {when friday} now>", "Fri 6 Mar, 15:00"),
        ("<move make it {when 9}>", "Thu 5 Mar, 09:00"),
        ("<move push it {when back an hour}>", "Thu 5 Mar, 16:00"),
        ("<move bring it forward {when by a day}>", "Wed 4 Mar, 15:00"),
        ("<move put {what the dentist} off {when to next week}>", "Thu 12 Mar, 15:00"),
        ("<move move {was my 3pm} {when to 5}>", "Thu 5 Mar, 17:00"),
    ],
)
def test_a_move_keeps_what_it_does_not_name_and_the_uid(app, change, then):
    say(app, DENTIST)
    [before] = app.commitments.coming()
    assert words(app, change) == f"Moved: dentist, to {then}."
    assert diary(app) == [f"dentist, {then}"]
    assert app.commitments.coming()[0].commitment.uid == before.commitment.uid
    say(app, "<undo undo>")
    assert diary(app) == ["dentist, Thu 5 Mar, 15:00"]


def test_a_plan_that_is_made_follows_a_move_and_a_cancellation_on_a_later_day(app):
    thursday = app.clock.today() + timedelta(days=3)
    say(app, DENTIST)
    app.planner.make(thursday)
    say(app, "<move {what dentist} is {when at 6:30pm} now>")
    plan = app.planner.get(thursday)
    assert [f"{each.start:%H:%M} {each.title}" for each in plan.blocks[1:]] == ["18:30 dentist", "19:30 Read your feed"]
    assert [each.text for each in plan.revisions] == ["Moved: dentist, to Thu 5 Mar, 18:30."]
    say(app, "<cancel cancel {what the dentist}>")
    assert app.planner.get(thursday).commitments == []


def test_one_time_of_a_series_is_skipped_or_moved_and_the_rest_stay(app):
    for message in (
        CHOIR,
        "<cancel no {what choir} {was this week}>",
        "<move {what choir} {was on the 17th} is {when at 8pm}>",
    ):
        say(app, message)
    assert diary(app, 23) == ["choir, Tue 10 Mar, 19:00", "choir, Tue 17 Mar, 20:00", "choir, Tue 24 Mar, 19:00"]


@pytest.mark.parametrize(("answer", "left"), [("<yes yes>", 0), ("<no no>", 2)])
def test_cancelling_a_series_takes_the_next_time_and_asks_about_the_rest(app, answer, left):
    say(app, CHOIR)
    assert words(app, "<cancel {what choir} is off>").endswith("Shall I end the whole series?")
    say(app, answer)
    assert len(diary(app)) == left


def test_a_series_moves_from_now_on(app):
    say(app, CHOIR)
    say(app, "<move {what choir} is {when on wednesday at 6pm from now on}>")
    assert diary(app, 10) == ["choir, Wed 4 Mar, 18:00", "choir, Wed 11 Mar, 18:00"]


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("<pick:second the second one>", ["Ana"]),
        ("<move {when friday}>", ["Bo"]),
        ("<tell with Bo>", ["Ana"]),
        ("<pick:all both>", []),
    ],
)
def test_a_change_that_fits_two_asks_which(app, answer, left):
    say(app, "<plan {what lunch with Ana} {when friday 1pm}>, <plan {what lunch with Bo} {when saturday 1pm}>")
    assert words(app, "<cancel cancel {what lunch}>").startswith("Which shall I cancel: lunch with Ana, Fri 6 Mar")
    assert len(diary(app)) == 2
    say(app, answer)
    assert [each.commitment.title.split()[-1] for each in app.commitments.coming()] == left


def test_a_shared_word_cancels_nothing_without_a_yes(app):
    say(app, "<plan {what hair appointment} {when friday 1pm}>")
    assert words(app, "<cancel cancel my {what dentist appointment}>").startswith("Shall I cancel hair appointment")
    assert "nothing called “yoga”" in words(app, "<cancel {what yoga} is off>")
    assert len(diary(app)) == 1


@pytest.mark.parametrize(
    ("message", "asks", "answer", "noted"),
    [
        ("<remind remind me to {what ring mum}>", "When is", "<move:pm {when at 6}>", "ring mum, Mon 2 Mar, 18:00"),
        ("<plan {what vet} {when today at 8am}>", "has passed", "<move {when tomorrow}>", "vet, Tue 3 Mar, 08:00"),
        ("<plan {what vet} {when next week at 3pm}>", "which day", "<move {when tuesday}>", "vet, Tue 10 Mar, 15:00"),
        ("<plan {what vet} {when at Whitsun}>", "could not place", "<move {when 24 May}>", "vet, Sun 24 May"),
    ],
)
def test_a_time_that_is_missing_past_or_vague_gets_a_question(app, model, message, asks, answer, noted):
    model.replies = ["Whitsun."]
    assert asks in words(app, message)
    assert diary(app, 99) == []
    say(app, answer)
    assert diary(app, 99) == [noted]


@pytest.mark.parametrize(
    ("message", "other"),
    [
        ("<plan:either {what flight} {when friday at 7}>", "Fri 6 Mar, 07:00"),
        ("<plan {what flight} {when next friday}>", "Fri 6 Mar"),
    ],
)
def test_an_ambiguous_time_is_kept_and_asked_about(app, message, other):
    assert words(app, message).endswith(f"Did you mean {other} instead?")
    say(app, "<yes yes>")
    assert diary(app) == [f"flight, {other}"]


def test_in_doubt_it_asks_before_it_notes_or_cancels(app):
    assert "Shall I note “gym” for Fri 6 Mar?" in words(app, "<plan {what gym} {when friday}>", plan=0.5, tell=0.5)
    say(app, "<yes yes>")
    assert "Shall I cancel gym" in words(app, "<cancel {what gym} looks doubtful>", cancel=0.7, tell=0.3)
    assert diary(app) == ["gym, Fri 6 Mar"]


def test_the_same_again_is_noted_once_and_another_day_may_replace_it(app):
    say(app, DENTIST)
    assert words(app, "<plan got the {what dentist} {when on thursday}>").startswith("Already noted")
    assert "Does that replace" in words(app, "<plan {what dentist} {when friday 11am}>")
    say(app, "<yes yes>")
    assert diary(app) == ["dentist, Fri 6 Mar, 11:00"]


def test_a_reminder_can_be_set_before_a_commitment(app):
    say(app, DENTIST)
    assert "1 hour before dentist" in words(app, "<remind remind me {lead an hour before}>")
    assert [each.commitment.lead for each in app.commitments.coming()] == [60]


@pytest.mark.parametrize(
    ("english", "noted"), [("Tomorrow at 3 pm.", ["歯医者, Tue 3 Mar, 15:00"]), ("Tomorrow at 5.", [])]
)
def test_a_time_in_another_language_is_put_to_the_model_which_may_not_change_a_number(app, model, english, noted):
    model.replies = [english]
    assert "?" in words(app, "<plan {when 明日の15時}に{what 歯医者}です>")
    assert diary(app) == noted
    assert "歯医者" not in model.prompts[0]


def test_what_was_done_is_said_even_if_the_model_fails_or_the_reader_leaves(app, model):
    model.down = UnavailableError(cause="Down.", fix="Start it.")
    assert words(app, f"{DENTIST} <ask why do teeth ache>") == "Noted: dentist, Thu 5 Mar, 15:00.\nDown. Start it."
    model.down = None
    turn = app.talk(unmarked("<cancel cancel {what the dentist}> <ask why is the sky blue>"))
    next(turn)
    turn.close()
    assert app.chat.recent_turns(1)[0].text.startswith("Cancelled: dentist")


def test_forgetting_a_move_takes_it_back_and_forgetting_the_words_takes_all(app):
    [made, moved] = note(
        app, "<plan {what periodontist} {when thursday 3pm}>", "<move {what periodontist} {when friday}>"
    )
    assert diary(app) == ["periodontist, Fri 6 Mar, 15:00"]
    app.memory.forget([moved.id])
    assert diary(app) == ["periodontist, Thu 5 Mar, 15:00"]
    app.memory.forget([made.id])
    assert (diary(app), files_with(app, "periodontist")) == ([], [])


def test_an_edit_of_its_words_keeps_the_uid_and_later_moves(app):
    [made, _] = note(app, "<plan {what dentsit} {when thursday 3pm}>", "<move {what dentsit} {when friday}>")
    [before] = app.commitments.coming()
    app.memory.edit(made.id, unmarked("<plan {what dentist} {when thursday 3pm}>"))
    app.listener.catch_up_now()
    [after] = app.commitments.coming()
    assert (after.commitment.uid, diary(app)) == (before.commitment.uid, ["dentist, Fri 6 Mar, 15:00"])


def test_undoing_a_forgetting_brings_the_commitment_back_as_it_was_moved(app):
    say(app, DENTIST)
    [found] = app.commitments.coming()
    app.commitments.move_once(found, replace(found.commitment.timing, day=found.day + timedelta(days=1)))
    for message in ("<forget forget about {topic the dentist}>", "<yes yes>"):
        say(app, message)
    assert diary(app) == []
    say(app, "<undo undo>")
    app.listener.catch_up_now()
    assert diary(app) == ["dentist, Fri 6 Mar, 15:00"]


def test_chat_tells_the_rows_and_a_follow_up_means_what_it_told(app, model):
    note(app, DENTIST)
    assert words(app, "<agenda whats on {when thursday}>") == "On Thursday 5 March: dentist at 15:00."
    assert words(app, "<cancel cancel it>").startswith("Cancelled: dentist")
    assert (words(app, "<agenda anything {when this week}>").endswith("nothing is planned."), model.prompts) == (
        True,
        [],
    )


def test_no_message_changes_a_commitment_without_a_line(app):
    lines = [line for name in ("plans", "changes") for line in lines_of(FOLDER / f"{name}.txt")]
    for line in random.Random(0).sample(lines, 120):
        before = app.store.commitments.around(app.clock.today())
        reply = say(app, line)
        if app.store.commitments.around(app.clock.today()) != before:
            assert extras(app, reply).noted or extras(app, reply).action, line


@pytest.mark.parametrize(
    ("title", "hour", "start", "asks"),
    [
        ("dinner at Noor's", 8, "20:00", False),
        ("breakfast with dad", 7, "07:00", False),
        ("dentist appointment", 8, "08:00", False),
        ("dental check-up", 5, "17:00", False),
        ("flight to Rome", 8, "08:00", True),
        ("flight to Rome", 3, "15:00", False),
    ],
)
def test_a_title_says_which_half_of_the_day_an_hour_means_or_else_the_user_is_asked(app, title, hour, start, asks):
    reply = words(app, f"<plan {{what {title}}} {{when friday at {hour}}}>")
    assert f"Noted: {title}, Fri 6 Mar, {start}." in reply
    assert ("Did you mean" in reply) == asks


def test_an_hour_alone_falls_on_the_day_that_was_just_told_of(app):
    say(app, "<tell Jo lands on saturday>, <plan:pm {what fetching her} {when at 4}>")
    assert diary(app) == ["fetching her, Sat 7 Mar, 16:00"]


@pytest.mark.parametrize(
    ("message", "then"),
    [
        ("<changed:detail {what dentist} is {value 4} now>", ["dentist, Thu 5 Mar, 16:00"]),
        ("<changed:detail my {what shoe size} is {value 4} now>", ["dentist, Thu 5 Mar, 15:00"]),
        ("<plan {what bins out tomorrow}>", ["bins out, Tue 3 Mar", "dentist, Thu 5 Mar, 15:00"]),
        ("<plan {what fix the} gate {when tomorrow}>", ["fix the gate, Tue 3 Mar", "dentist, Thu 5 Mar, 15:00"]),
    ],
)
def test_what_the_tagger_cut_or_named_wrongly_is_mended_by_the_rows_and_the_reader_of_time(app, message, then):
    say(app, DENTIST)
    say(app, message)
    assert diary(app) == then


@pytest.mark.parametrize(("what", "hour", "facts"), [("dentist", 16, 0), ("shoe size", 15, 1)])
def test_a_note_that_moves_a_commitment_is_no_fact_too(app, what, hour, facts):
    say(app, DENTIST)
    [told] = note(app, f"<changed:detail {{what {what}}} is {{value 4}} now>")
    assert (diary(app), len(app.store.facts.told_in([told.id]))) == ([f"dentist, Thu 5 Mar, {hour}:00"], facts)


def test_a_weekday_s_evenings_repeat(app):
    say(app, "<plan {what choir} {when on saturday evenings at 7}>")
    assert diary(app) == ["choir, Sat 7 Mar, 19:00", "choir, Sat 14 Mar, 19:00"]


def test_an_undo_of_something_else_takes_nothing_back(app):
    say(app, DENTIST)
    say(app, "<undo spreadsheet: undo a sort, keep the formulas?>")
    assert diary(app) == ["dentist, Thu 5 Mar, 15:00"]


def test_a_new_request_is_no_answer_to_which_though_its_day_fits_one(app):
    say(app, DENTIST)
    say(app, "<plan {what vet} {when friday 3pm}>")
    say(app, "<ask why is the sky blue>")
    assert "Which" in words(app, "<move make it {when next monday}>")
    say(app, "<remind remind me to {what ring gran} {when on friday}>")
    assert sorted(diary(app)) == ["dentist, Thu 5 Mar, 15:00", "ring gran, Fri 6 Mar", "vet, Fri 6 Mar, 15:00"]
