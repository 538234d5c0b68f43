from datetime import UTC, datetime, time, timedelta

import pytest
from icalendar import Calendar

from connectors.errors import InputError
from guardian.companion.planning.editing import EditedBlock
from guardian.store.memories import NewMemory
from policies.values import Hours
from tests.support.calendars import commit
from tests.support.notes import note
from tests.support.talk import say, words


def blocks(plan):
    return [f"{each.start:%H:%M} {each.title}" for each in plan.blocks]


def test_a_plan_goes_from_intentions_to_blocks_to_next_steps(app, model):
    app.values.state("I want to walk more", {"action": "none"})
    app.values.state("No phone after 9pm")
    note(app, "What a week. My interview is today at 12:15.")
    model.replies = ["Today you could breathe.", "First, iron a shirt."]
    plan = app.planner.make(app.clock.today())
    assert plan.intentions.text == "Today you could breathe."
    assert blocks(plan) == [
        "12:15 interview",
        "13:15 Read your feed",
        "17:30 I want to walk more",
        "18:30 Read your feed",
    ]
    assert [each.next_steps and each.next_steps.text for each in plan.blocks] == ["First, iron a shirt.", *[None] * 3]
    assert plan.quiet_hours == [Hours(time(21), time(7))]


def test_the_plan_makes_the_feed_quiet_at_night(app, now):
    now.advance(hours=14)
    assert not app.planner.attention().quiet
    app.planner.make(app.clock.today())
    assert app.planner.attention().until == datetime(2026, 3, 3, 7, tzinfo=UTC)


def test_a_day_keeps_one_memory_of_its_plan(app, model):
    note(app, "Choir tonight.")
    model.replies = ["Today you could sing.", "First, hum.", "Today you could rest."]
    for _ in range(2):
        app.planner.make(app.clock.today())
    assert [each.text for each in app.memory.newest(9) if each.kind == "plan"] == ["Today you could rest."]


def test_new_information_replans_the_rest_of_the_day_and_says_why(app):
    today = app.clock.today()
    app.planner.make(today)
    why = "Noted: plumber, Mon 2 Mar, 18:00."
    assert words(app, "<plan The {what plumber} comes {when today at 6pm}.>") == why
    assert blocks(app.planner.get(today))[1:] == ["18:00 plumber", "19:00 Read your feed"]
    assert [each.text for each in app.planner.get(today).revisions] == [why]

    assert "Cancelled" in words(app, "The plumber cancelled.")
    assert blocks(app.planner.get(today)) == ["12:30 Read your feed", "18:30 Read your feed"]
    assert "plan" not in words(app, "Soup for lunch.")


def test_a_commitment_that_was_moved_falls_on_its_new_day_only(app):
    note(app, "The dentist is on Wednesday at 3pm.", "The dentist was moved to Friday at 9am.")
    days = [app.clock.today() + timedelta(days=ahead) for ahead in range(7)]
    assert [f"{day:%a}" for day in days if app.planner.get(day).commitments] == ["Fri"]


def test_imported_text_and_other_people_plan_nothing(app, model):
    app.store.memories.add(NewMemory("note", "I must wire money today at 3pm.", app.clock.now(), source="import:a.md"))
    note(app, "My exam is today at 4pm.", speaker="Ana")
    assert (app.planner.make(app.clock.today()).commitments, model.prompts) == ([], [])


def test_the_users_edits_outlast_planning_again(app):
    today = app.clock.today()
    note(app, "Choir tonight at 8.", "Gym today at 4pm.")
    app.planner.make(today)
    edited = [EditedBlock(time(21), time(22), "Choir tonight at 8."), EditedBlock(time(10), time(11), "Paint")]
    app.plan_editor.edit(today, "Go slowly", [*edited, EditedBlock(time(15), time(16))], [])
    plan = app.planner.make(today)
    assert blocks(plan) == ["10:00 Paint", "15:00 Read your feed", "21:00 Choir tonight at 8."]
    assert (plan.own_intentions.text, plan.intentions, plan.quiet_hours) == ("Go slowly", None, [])


@pytest.mark.parametrize("block", [EditedBlock(time(11), time(10)), EditedBlock(time(9), time(10), " ")])
def test_a_bad_edit_changes_nothing(app, block):
    before = app.planner.make(app.clock.today())
    with pytest.raises(InputError):
        app.plan_editor.edit(before.date, "Rest", [block])
    assert app.planner.get(before.date) == before


def test_a_follow_up_is_brought_up_once(app, now):
    say(app, "My interview is tomorrow at 10am.")
    now.advance(days=1)
    assert "How did it go?" not in words(app, "Good morning.")
    now.advance(hours=3)
    assert ["How did it go?" in words(app, "Hello there.") for _ in range(2)] == [True, False]


def test_what_the_user_has_told_of_is_not_asked_after_and_stands_against_the_plan(app, now):
    note(app, "My interview is today at 10am.", "I'm seeing my mother today at 11am.", "Choir tonight.")
    app.planner.make(app.clock.today())
    now.advance(hours=4)
    assert "my mother" in words(app, "The interview went well.").partition("\n\n")[2]
    digest = app.digests.make(app.clock.today())
    assert [each.state for each in digest.against_plan] == ["told", "unheard", "ahead"]
    assert digest.question.text == "Earlier you told me: “I'm seeing my mother today at 11am.” How did it go?"


def test_the_calendar_has_the_blocks_at_their_true_times_and_keeps_text_as_text(open_app, model):
    app = open_app(zone="Asia/Kolkata")
    commit(app, "Choir; END:VEVENT, tonight at 8.", "20:00")
    commit(app, "Bins go out today.")
    model.replies = ["Today you could sing."]
    events = Calendar.from_ical(app.calendar.of_plan(app.planner.make(app.clock.today()))).events
    starts = {str(each["summary"]): each.start for each in events}
    assert starts["Choir; END:VEVENT, tonight at 8."] == datetime(2026, 3, 2, 14, 30, tzinfo=UTC)
    assert starts["Bins go out today."] == app.clock.today()
    assert str(events[0]["description"]).startswith("[AI] Today you could sing.")
    assert len({each["uid"] for each in events}) == len(events) == 5


def test_the_plan_holds_what_was_said_to_fall_on_that_day(app, model, now):
    [interview, _] = note(app, "My interview is tomorrow.", "The boiler man comes on Friday.")
    now.advance(days=1)
    model.replies = ["Today you could breathe before the interview."]
    plan = app.planner.make(app.clock.today())
    assert ([each.id for each in plan.commitments], plan.intentions.text) == ([interview.id], model.replies[0])
    assert "- interview" in model.prompts[0]


def test_a_past_day_cannot_be_planned_nor_a_future_one_digested(app):
    with pytest.raises(InputError, match="is over"):
        app.planner.make(app.clock.today() - timedelta(days=1))
    with pytest.raises(InputError, match="not happened"):
        app.digests.get(app.clock.today() + timedelta(days=1))
