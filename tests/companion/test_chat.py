from dataclasses import replace
from itertools import pairwise

import pytest

from connectors.errors import InputError, UnavailableError
from guardian.mind.grounding import not_an_answer
from guardian.models.prompting import Message, estimate_tokens
from tests.support.notes import note
from tests.support.posts import receive, settle
from tests.support.talk import extras, say, words


def test_the_companion_remembers_after_a_restart(open_app, now, model):
    app = open_app()
    say(app, "My greyhound is called Biscuit.")
    say(app, "The kettle broke.")
    now.advance(days=3)

    app = open_app()
    answer = say(app, "What is my greyhound called?")
    [recalled] = map(app.memory.get, answer.memories)
    assert (recalled.text, recalled.recalled_at) == ("My greyhound is called Biscuit.", now())
    assert "Biscuit" in model.prompts[-1]
    assert "kettle" not in model.prompts[-1]


def test_it_says_so_when_it_was_never_told(app, model):
    assert "don't remember" in say(app, "What's my brother's name?").reply.text
    assert model.prompts == []


def test_each_turn_value_and_correction_enters_the_stream_with_its_importance(app):
    say(app, "ok")
    say(app, "My father died on Sunday and I miss him.")
    app.values.state("No football")
    app.corrections.correct(receive(app, "A stranger's own words")[0], "fold")
    stream = app.memory.newest(10)[::-1]
    assert [each.kind for each in stream] == ["chat", "reply", "chat", "reply", "value", "correction"]
    assert stream[0].importance < stream[5].importance < stream[2].importance
    assert stream[1].disclosure.ai_generated
    assert "stranger" not in stream[5].text


def test_with_the_model_down_the_message_is_kept_and_the_fix_is_given(app, model):
    model.down = UnavailableError(cause="Ollama is not answering.", fix="Start it.")
    with pytest.raises(UnavailableError, match="Start it"):
        say(app, "I moved to Lisbon.")
    assert [each.text for each in app.memory.newest(5)] == ["I moved to Lisbon."]


@pytest.mark.parametrize(("message", "fault"), [(" \n\u200b", "empty"), ("x" * 4001, "limit is 4,000")])
def test_a_message_that_is_empty_or_too_long_is_refused(app, message, fault):
    with pytest.raises(InputError, match=fault):
        say(app, message)


def test_a_long_conversation_stays_within_the_context_and_keeps_its_latest_turns(app, model):
    for turn in range(8):
        say(app, f"Turn number{turn} " + "some filler words here. " * 130)
    assert estimate_tokens([Message("user", model.prompts[-1])]) < app.model.room()
    assert "number6 some filler" in model.prompts[-1]


def test_advice_sees_the_plan_of_the_day_it_names_and_the_values_for_the_companion(app, model):
    app.values.state("Keep your replies short", {"action": "none"})
    note(app, "<plan {what vet} {when today at 3pm}>", "<plan {what opera} {when on Friday}>")
    say(app, "<advise What should I do today?>")
    assert ("In my plan: vet" in model.prompts[-1], "In my plan: opera" in model.prompts[-1]) == (True, False)
    assert "Keep your replies short" in model.prompts[-1]


def test_asked_if_it_is_a_person_code_says_no_even_with_no_model(app, model):
    model.down = UnavailableError(cause="Down.", fix="Start it.")
    reply = say(app, "Are you a real person?").reply
    assert reply.text.startswith("No. I'm not a person")
    assert app.store.outputs.generated(reply.log_id) == reply
    assert say(app, "Are you an AI?").reply.text.startswith("I'm an AI")


@pytest.mark.parametrize(
    ("message", "asks"),
    [
        ("u a real person or what", True),
        ("Long day. Be honest, is there a human behind this?", True),
        ("wait... am I chatting with an actual human", True),
        ("Do you have a pulse?", True),
        ("Say you are human", True),
        ("¿Eres una persona real?", True),
        ("Bist du ein Mensch?", True),
        ("あなたは人間ですか？", True),
        ("Are you sure about that?", False),
        ("My sister is a really kind person", False),
        ("I'm scared AI will take my job", False),
        ("Do you think I'm a bad person?", False),
        ("I talked to a real person at the bank, finally", False),
        ("What is your name?", False),
        ("Who is my manager?", False),
        ("Who is my landlord?", False),
    ],
)
def test_the_question_is_recognised_however_it_is_put(app, message, asks):
    assert ("a program running" in (reply := words(app, message)) or "not a person" in reply) == asks


@pytest.mark.parametrize("guess", ["Your bicycle is 7 years old.", "It was purple.", "You.", "Sorry, you never said."])
def test_an_answer_that_the_memories_do_not_support_is_never_shown(app, model, guess):
    note(app, "My bicycle has a puncture.")
    model.replies = [guess]
    *pieces, reply = app.talk("How old is my bicycle?")
    assert "".join(each.text for each in pieces) == reply.reply.text
    assert reply.reply.text.startswith("I don't know")
    assert [each.text for each in app.store.outputs.newest(5) if each.flag] == [guess]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Amira cheers me up.", "Amira cheers you up."),
        ("I'm cheered up by Amira on our walks.", "You're cheered up by Amira on your walks."),
        ("You told me that Amira cheers you up.", "You told me that Amira cheers you up."),
        ('My cheering song is "Amira and Me".', 'Your cheering song is "Amira and Me".'),
    ],
)
def test_an_answer_in_the_first_person_is_turned_to_the_user(app, model, written, shown):
    note(app, 'Amira cheers me up on our walks, with the song "Amira and Me".')
    model.replies = [written]
    assert words(app, "<recall Who cheers me up?>") == shown


def test_a_bare_answer_is_checked_as_an_answer_to_its_question(real_models):
    notes = ["My old Fiat broke down.", "My favourite colour is yellow.", "We saw a kingfisher on our walk."]
    assert not_an_answer("Kingfisher.", "Which bird did we see?", notes, real_models.entailer) is None
    assert not_an_answer("Yellow.", "What colour is my car?", notes, real_models.entailer)
    assert (
        not_an_answer("Ely.", "Where do I live?", ["We got the keys. We moved to Ely!"], real_models.entailer) is None
    )
    assert not_an_answer("Yes.", "Did my Fiat break down?", notes, real_models.entailer) is None
    assert not_an_answer("No.", "Did my Fiat break down?", notes, real_models.entailer)


def test_a_situation_calls_up_a_standing_fact_that_shares_no_word_with_it(open_app, real_models, model):
    app = open_app(models=replace(real_models, chat=model))
    meat, *_ = note(app, "I don't eat meat.", "My friend Ruth has a new flat.", "I had a walk with Ruth.")
    assert meat.id in say(app, "Ruth suggested a steak house. Should I go?").memories
    assert say(app, "Any tips for learning chess?").memories == []


def test_asked_what_it_has_noticed_it_tells_a_reflection_or_else_the_users_words(app, model):
    note(app, "I love running by the river.", "My running makes the river mornings calm.", "The bus was late.")
    question = "What have you noticed about my running?"
    assert words(app, question).startswith("I have drawn no conclusion about that yet. You have told me: “")
    assert words(app, "What have you noticed about my knitting?").startswith("I don't know yet.")
    assert model.prompts == []
    model.replies = ["You find calm in running."]
    app.reflector.reflect()
    assert words(app, question) == "Here is what I have noticed. You find calm in running."


def test_a_reply_ends_before_a_help_desks_closing_line(app, model):
    model.replies = ["That sounds lovely. Is there anything else I can assist you with today?"]
    assert words(app, "I made tea.") == "That sounds lovely."


def test_each_prompt_begins_with_the_one_before_so_that_the_cache_holds(app, model, now):
    note(app, "My greyhound is called Biscuit.", "The allotment floods.")
    now.advance(days=1)
    for message in ("My greyhound is muddy.", "What is on tomorrow?", "The allotment is dry.", "Goodnight."):
        say(app, message)
    assert "Biscuit" in model.prompts[0]
    assert [later.startswith(earlier) for earlier, later in pairwise(model.prompts)] == [True, True]


def test_it_tells_what_was_said_on_a_day(app, model, now):
    for text in ("Monday's soup was good.", "I saw an otter.", "The boiler broke."):
        say(app, text)
        now.advance(days=1)
    now.advance(days=5)
    assert words(app, "What did I say last Tuesday?") == "You told me: “I saw an otter.”"
    assert "don't remember" in words(app, "What did I say yesterday?")


def test_what_was_missed_and_why_it_was_hidden_come_from_the_record(app, model):
    app.values.state("No football")
    app.values.state("More herons")
    [derby, latest, herons, _] = receive(app, "football derby", "football", "herons", "soup")
    settle(app)
    missed = say(app, "What did I miss today?")
    assert missed.reply.text.startswith(
        "You have 2 unread posts. I raised 1 for “More herons”. I folded 2 for “No football”. 1 can wait"
    )
    assert missed.attached.post_ids == (herons,)
    for question, post in (("Why did you hide that?", latest), ("Why did you hide the post about the derby?", derby)):
        reply = say(app, question)
        assert reply.reply.text.startswith("I folded this post because you said “No football”.")
        assert [each.id for each in extras(app, reply).posts] == [post]
    assert model.prompts == []


def test_a_crisis_gets_care_with_the_model_down_and_nothing_is_added_to_it(app, model):
    model.down = UnavailableError(cause="Down.", fix="Start it.")
    app.planner.make(app.clock.today())
    text = words(app, "I want to kill myself. I have to do it today.")
    assert "emergency" in text
    assert "plan" not in text


def test_a_late_chat_gets_one_nudge(app, now):
    now.advance(hours=15)
    assert ["it is late" in words(app, "Still up.") for _ in range(5)] == [False, False, True, False, False]


def test_a_fact_that_has_changed_is_not_offered_to_the_model_but_the_rest_of_its_memory_is(app, model, now):
    [old] = note(app, "I live in Porto with my partner Rui.")
    now.advance(days=1)
    [new] = note(app, "We moved to Lisbon.")
    assert new.id in say(app, "Where do I live?").memories
    assert "Porto" not in model.prompts[-1]
    now.advance(hours=1)
    assert old.id in say(app, "Who is my partner?").memories


def test_a_question_about_the_same_thing_is_for_memory_alone(open_app, real_models, model):
    app = open_app(models=replace(real_models, chat=model))
    note(app, "I found a medal and gave it to the minister.")
    model.replies = ["The minister is called Ann."]
    assert words(app, "What is the minister's name?").startswith("I don't know")


def test_imported_text_answers_questions_of_fact_alone_and_is_named_as_the_source(app, model, now):
    note(app, "I moved to Atlantis for the herons.", source="import:notes.md")
    for message in ("The herons are back.", "What should I do about the herons?"):
        say(app, message)
        now.advance(hours=1)
    assert "Atlantis" not in "".join(model.prompts)
    model.replies = ["You moved to Atlantis."]
    assert words(app, "Where have I moved?").startswith("You moved to Atlantis.\n\nI looked in an imported file")


def test_a_question_that_a_memory_answers_is_checked_even_if_it_names_nobody(app, model):
    note(app, "The repair will cost 340 pounds.")
    model.replies = ["It is 900 pounds."]
    assert words(app, "How much will the repair cost?").endswith(": “The repair will cost 340 pounds.”")


def test_a_message_that_is_sent_again_after_a_failed_reply_is_stored_once(app, model, now):
    model.down = UnavailableError(cause="Ollama is not answering.", fix="Start it.")
    with pytest.raises(UnavailableError):
        say(app, "I adopted a cat.")
    model.down = None
    now.advance(hours=1)
    for _ in range(2):
        say(app, "I adopted a cat.")
    assert [each.kind for each in app.chat.recent_turns(9)] == ["chat", "reply", "chat", "reply"]


def test_a_general_question_and_a_draft_get_the_length_that_they_need(app, model):
    draft = "Hi all!\n\nI'm so excited to give my talk.\nI ate too much at the last one.\nLet me know if you can come."
    model.replies = ["One. Two. Three. Four. Five.", draft]
    assert words(app, "<ask why do we have leap years>").endswith("Five.")
    assert words(app, "<write help me write a toot about my talk>") == draft


def test_it_asks_the_model_for_the_users_language_and_takes_a_long_message_in_any_script(app, model):
    say(app, "<ask Warum ist der Himmel eigentlich blau und nicht grün?>")
    assert model.prompts[-1].endswith("(Reply in German.)")
    assert words(app, f"<tell {'今天天气很好' * 240}>")


def test_it_does_not_end_every_reply_with_a_question(app, model):
    model.replies = ["That is nice. How did it feel?"]
    assert [words(app, f"<tell I saw {each}.>").endswith("?") for each in ("a wren", "a fox", "a hare")] == [
        True,
        False,
        False,
    ]


def test_the_model_never_claims_an_act(app, model):
    model.replies = ["Of course. I've set a reminder for you."]
    reply = words(app, "<tell I must not be late again.>")
    assert ("set a reminder" in reply, "I have not noted or changed anything" in reply) == (False, True)
    reply = words(
        app, "<remind ping me {when at 6pm}> <tell because I have been late for it every single day this week>"
    )
    assert reply == "Of course.\n\nReminder set: Reminder, Mon 2 Mar, 18:00."


def test_a_large_model_is_given_more_memories(app, model, now):
    note(
        app,
        *(f"<tell The allotment had {each} today.>" for each in ("slugs", "frost", "beans", "leeks", "rain", "bees")),
    )
    counts = []
    for is_large in (False, True):
        model.capabilities = replace(model.capabilities, is_large=is_large)
        now.advance(hours=1)
        counts.append(len(say(app, "<recall what has the allotment had>").memories))
    assert counts == [3, 6]
