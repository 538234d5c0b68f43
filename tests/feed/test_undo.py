import pytest

from policies.values import Reading, Value
from tests.support.posts import actions, receive, settle


@pytest.fixture(params=["a new value", "a sharper one"])
def taught(request, app):
    """A correction whose proposal was accepted, with the values and verdicts from before it."""
    app.values.save(Value("", "No football", Reading("fold", "football")))
    ids = receive(app, "football robots", "robots play football in a hall", "crypto", "crypto prices fell at dawn")
    settle(app)

    def seen():
        settle(app)
        return [(each.statement, each.reading) for each in app.values.all()], actions(app, ids)

    before = seen()
    if request.param == "a new value":
        correction = app.corrections.correct(ids[2], "fold", because="I'm sick of crypto")
    else:
        correction = app.corrections.correct(ids[0], "show", because="I do want to see robots")
    settle(app)
    value = app.proposals.accept(app.corrections.aftermath(correction.id).proposal.id)
    assert all(now != then for now, then in zip(seen(), before, strict=True))
    return correction, value, before, seen


def test_an_undo_takes_back_the_value_that_came_of_the_correction(app, taught):
    correction, _, before, seen = taught
    app.undo_correction(correction.id)
    assert seen() == before


@pytest.mark.parametrize("with_value", [False, True])
def test_a_value_that_was_changed_since_is_said_to_stay_and_goes_back_only_if_asked(app, taught, with_value):
    correction, value, before, seen = taught
    app.values.state(None, {"strength": "absolute"}, value.id)
    changed = seen()
    assert app.corrections.aftermath(correction.id).value.stays
    app.undo_correction(correction.id, with_value=with_value)
    assert seen()[0] == (before if with_value else changed)[0]
