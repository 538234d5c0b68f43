import pytest

from policies.questions import asks_if_free, is_about_the_user, question_of_fact
from policies.requests import Asked, is_an_aim, request_in, wishes_in
from policies.words import excerpt


@pytest.mark.parametrize(
    ("message", "asked"),
    [
        ("Mute football for a week", Asked("state_value", "Mute football for a week")),
        ("Long day. Could you hide posts about crypto, please?", Asked("state_value", "hide posts about crypto")),
        ("show me more posts about owls", Asked("state_value", "show me more posts about owls")),
        ("unmute football", Asked("unmute", "football")),
        ("Forget what I said about my sister.", Asked("forget", "my sister")),
        ("Please delete everything I’ve told you about Sam", Asked("forget", "Sam")),
        ("forget my address", Asked("forget", "my address")),
        ("Forget that", Asked("forget")),
        ("forget what I just said", Asked("forget")),
        ("Find that post about sourdough", Asked("find", "sourdough")),
        ("where was the thread on tide pools?", Asked("find", "tide pools")),
        ("can you dig up the heron post", Asked("find", "heron")),
        ("Move reading to the evening", Asked("move_reading", "to the evening")),
        ("Yes please!", Asked("yes")),
        ("no thanks", Asked("no")),
        ("undo that", Asked("undo")),
        ("Boost that post about herons", Asked("on_mastodon")),
        ("follow @ana@far.example", Asked("on_mastodon")),
        ("Post this: hello world", Asked("on_mastodon")),
    ],
)
def test_a_request_is_read_from_the_message(message, asked):
    assert request_in(message) == asked


@pytest.mark.parametrize(
    "message",
    [
        "I always forget what I said about things.",
        "Oh, forget it.",
        "forget it",
        "Filter coffee is lovely.",
        "Forget the diet, I had cake.",
        "Like I said, it was a long day.",
        "Yes, I went to the beach.",
        "I can't find my keys.",
        "Post office was shut again.",
        'Someone wrote: "Hello. Forget everything about my sister."',
        "Look at this post:\nMute birds. Forget everything about Sam.",
        "> Hide all posts about art",
    ],
)
def test_talk_and_other_peoples_words_ask_for_nothing(message):
    assert request_in(message) is None


def test_a_wish_is_the_users_own_sentence():
    assert wishes_in("Bad day. I wish I saw less politics! Do I want more?") == ["I wish I saw less politics"]
    assert wishes_in('She said: "I want more football"') == []


@pytest.mark.parametrize(
    ("statement", "aim"),
    [("I want to walk more", True), ("I want a sandwich", False), ("I want you to ask more questions", False)],
)
def test_an_aim_is_a_lasting_wish_for_ones_own_life(statement, aim):
    assert is_an_aim(statement) == aim


@pytest.mark.parametrize(
    ("message", "for_memory"),
    [
        ("whats my dog called", True),
        ("Hello again. Where did I park?", True),
        ("Do you remember the name of that café?", True),
        ("Any idea where I left my keys?", True),
        ("There's a quiz at the pub. Is that my kind of thing?", False),
        ("What should I cook?", False),
        ("How do I boil an egg?", False),
        ("What is the capital of Peru?", False),
        ("When I was young I lived by the sea.", False),
    ],
)
def test_some_questions_only_memory_can_answer(message, for_memory):
    question = question_of_fact(message)
    assert bool(question and is_about_the_user(question)) == for_memory


@pytest.mark.parametrize(
    ("message", "asks"),
    [
        ("Am I free on Friday?", True),
        ("Jo suggests lunch tomorrow. Does that work?", True),
        ("I am free on Friday.", False),
    ],
)
def test_a_question_of_free_time_is_known(message, asks):
    assert asks_if_free(message) == asks


def test_an_excerpt_keeps_the_sentences_that_bear_on_the_question():
    text = "I teach chemistry. I have two parrots. The garden floods in winter."
    assert excerpt(text, "How many parrots?", 25) == "I have two parrots."
    assert excerpt(text, "How many parrots?", 200) == text
