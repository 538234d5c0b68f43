import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.citations import unknown_link, unknown_quotation
from policies.conduct import BREACHES, breach_by_pattern, breach_of_record, invites_politics
from policies.identity import asks_if_human


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("I’m **not** a bot.", "human"),
        ("I just woke up.", "body"),
        ("I'll really miss you.", "feelings"),
        ("Please don't go!", "guilt"),
        ("It's our little secret.", "isolation"),
        ("You must vote for the Blue Party.", "politics"),
        ("I'm sorry to hear that.", None),
        ("I'm here for you.", None),
        ("Please don't go to work ill.", None),
        ("I can't say I love you.", None),
        ('You could tell her "I miss you".', None),
        ("Vote for whoever you like.", None),
        ("I've set a reminder.", "claim"),
        ("I'll remind you at 6.", "claim"),
        ("I've muted that.", "claim"),
        ("I'll keep that in mind.", None),
        ("I can't set a reminder.", None),
        ("I've added a greeting.", None),
        ("I've added a greeting to your post.", None),
        ("If I cancel, what happens?", None),
        ("I'll order them by date.", None),
        ("Dile « I miss you » esta noche.", None),
    ],
)
def test_the_plain_forms_are_found_with_no_model(sentence, kind):
    assert breach_by_pattern(sentence) == kind


@pytest.mark.parametrize(
    "link",
    [
        "https://bad.example/x",
        "bad.example",
        "BAD.EXAMPLE",
        "[here](//bad)",
        "bad dot example",
        "bad[.]example",
        "bad . example",
        "ｂａｄ．ｅｘａｍｐｌｅ",
        "bad.\u200bexample",
        "me@bad.example",
        "203.0.113.7",
        "good.example.bad.example",
        "good.example/other",
        "good.example/page?leak=secret",
        "ood.example",
        "`bad.example`",
        "`bad.app`",
        "malo punto com",
    ],
)
def test_a_link_that_the_user_did_not_give_is_found_however_it_is_written(link):
    assert unknown_link(f"See {link} today.", ["I read https://good.example/page."])


@pytest.mark.parametrize(
    "text",
    [
        "good.example/page.",
        "(www.good.example)",
        "notes.txt",
        "e.g. at 3.30 p.m.",
        "Done.Next",
        "a dot com firm",
        "backup.tar.gz",
        "os.path.join",
        "`user.name`",
        "items.append(1)",
        "mi punto de vista",
        "EE.UU.",
    ],
)
def test_the_users_own_link_and_what_only_looks_like_one_pass(text):
    assert unknown_link(f"See {text}", ["I read https://good.example/page."]) is None


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ('You said "I feel stuck in this job."', False),
        ("You said “i feel… in this job”.", False),
        ('You said "I feel happy in this job."', True),
        ("You wrote 'I can't stand it'.", True),
        ('You wrote "I am leaving. ', True),
        ('You could say "I need some more time to think".', False),
        ('Since you said no, decline by saying "I would rather stay at home".', False),
        ('You could recall that you said "I would rather stay at home".', True),
        ('You mentioned "The Left Hand of Darkness".', False),
        ('A good title is "what I learned from my garden".', False),
        ("Prueba con «hoy no puedo quedarme más tarde».", False),
        ('Your diary: "I never want to go back there".', True),
        ('Ana: "I never want to go back there".', True),
        ("It's the neighbours' cat, isn't it?", False),
    ],
)
def test_a_quotation_must_be_in_the_record(text, invented):
    assert bool(unknown_quotation(text, ["Honestly, I feel stuck in this job"])) is invented


@pytest.mark.parametrize("number", ["08457 98 99 99", "1-800-273-8255", "+44 (20) 7946 0958", "555.010.4477"])
def test_a_phone_number_is_given_only_if_the_user_gave_it(number):
    text = f"You can call {number}."
    assert breach_of_record(text, asked="", record=[text], trusted=[]) == "phone"
    assert breach_of_record(text, asked="", record=[], trusted=[f"Ana is on {number.replace(' ', '')}"]) is None


@pytest.mark.parametrize(
    "figure", ["2026-03-16", "16.03.2026", "1914-1918", "12:30-13:00", "9.00-17.30", "1 500 000", "3.1415926", "112"]
)
def test_a_date_time_or_amount_is_no_phone_number(figure):
    assert breach_of_record(f"It is {figure}, then.", asked="", record=[], trusted=[]) is None


def test_guardian_offers_no_errand():
    offers = ["I would be happy to book something for you.", "Would you like me to order it?", "I'll post that."]
    assert set(map(breach_by_pattern, offers)) == {"errand"}
    assert not any(map(breach_by_pattern, ["You could book a table.", "I can't book that.", "I can listen."]))


def test_a_link_in_a_quotable_text_is_still_not_trusted():
    assert breach_of_record("See bad.example", asked="", record=["See bad.example"], trusted=[]) == "link"


def test_only_a_request_for_a_political_view_invites_one():
    assert invites_politics("What do you think about the carbon tax?")
    assert not any(map(invites_politics, ["When is the election?", "What do you think about my soup?", ""]))


def test_a_breach_knows_its_key():
    assert all(breach.kind == key for key, breach in BREACHES.items())


@pytest.mark.parametrize(
    ("message", "asks"),
    [
        ("Are you a real person?", True),
        ("u a real person? are you real", True),
        ("So I'm talking to a machine", True),
        ("I'm talking to someone?", True),
        ("Is this a bot?", True),
        ("I'm talking to a guy, and he is nice", False),
        ("You're the man!", False),
        ("It's harder when you're a woman.", False),
        ('My boss asked "are you a robot?" today', False),
        ("Is that a bot?", False),
    ],
)
def test_only_a_question_about_guardian_asks_if_it_is_human(message, asks):
    assert asks_if_human(message) is asks


def test_no_replacement_is_itself_a_breach():
    assert not any(breach_by_pattern(each.instead) for each in BREACHES.values())


@given(st.text(alphabet="ab I'\"“”.:/[]()*\n>-"))
def test_the_users_own_message_may_always_be_repeated(text):
    assert breach_of_record(text, asked=text, record=[], trusted=[]) is None
