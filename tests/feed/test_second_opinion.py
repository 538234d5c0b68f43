import pytest

from connectors.errors import UnavailableError
from guardian.models.backends import Capabilities
from guardian.understanding.wishes.reader import NOT_SURE
from policies.values import Choice, Reading, Wish

CHOICES = tuple(Choice(f"{each.title()}s golf.", (Reading(each, subject="golf"),)) for each in ("raise", "fold"))


@pytest.fixture
def save(app, monkeypatch):
    """Gives the action of a wish about which the reader has a question."""

    def save(question=NOT_SURE, *, unhurried=True):
        unsure = Wish("Golf again", Reading("none", question=question, choices=CHOICES))
        monkeypatch.setattr(app.values, "read", lambda _: [unsure])
        [value] = app.values.save_all(app.values.drafts(unsure.words, unhurried=unhurried))
        assert (value.reading.action == "none") == bool(value.reading.question)
        return value.reading.action

    app.model.prepare()
    return save


@pytest.mark.parametrize(
    ("replies", "action"),
    [
        (["B", "A"], "fold"),
        (["A", "B"], "raise"),
        (["A", "A"], "none"),
        (["It depends."], "none"),
        ([[UnavailableError(cause="It is down.", fix="Start it.")]], "none"),
    ],
)
def test_a_doubt_is_settled_only_by_the_same_choice_in_both_orders(save, model, replies, action):
    model.replies = replies
    assert save() == action


def test_the_model_is_never_asked_what_only_the_user_knows(save, model):
    assert (save("Which “Ana” do you mean?"), model.prompts) == ("none", [])


def test_a_preview_does_not_wait_for_the_model(save, model):
    assert (save(unhurried=False), model.prompts) == ("none", [])


def test_saving_does_not_wait_for_reasoning(save, model):
    model.capabilities = Capabilities(thinks=True)
    assert (save(), model.prompts) == ("none", [])
