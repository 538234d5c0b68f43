"""What corrections teach, on stand-in models and on plain numbers."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from guardian.feed.judge.learning import corrected
from policies.values import Description, Reading, Value
from tests.support.posts import actions, receive, settle


def state(app, subject, **more):
    return app.values.save(Value("", f"No {subject}", Reading("fold", subject, **more)))


@given(st.integers(3, 40), st.booleans())
def test_mistakes_on_one_side_move_the_threshold_for_unlike_posts_and_name_no_correction(count, missed):
    wrong_side = -0.2 if missed else 0.2
    margins = np.full(count + 1, wrong_side)
    learnt = corrected(np.eye(count + 1, dtype=np.float32), margins, dict.fromkeys(range(count + 1)[1:], missed))
    assert (np.sign(learnt.margins[0] - wrong_side), learnt.lifted_by[0], learnt.lowered_by[0]) == (
        1 if missed else -1,
        -1,
        -1,
    )
    assert count < 15 or (learnt.margins[0] > 0) == missed


def test_one_slip_barely_moves_an_unlike_post():
    assert abs(corrected(np.eye(2, dtype=np.float32), np.array([0.0, -30.0]), {1: True}).margins[0]) < 0.2


def test_unfolding_a_post_under_one_value_teaches_every_value_that_folded_it(app):
    named, _ = state(app, "football"), state(app, "robots")
    posts = receive(app, "football robots league", "football robots league tonight")
    settle(app)
    app.corrections.correct(posts[0], "show", named.id)
    settle(app)
    assert actions(app, posts) == ["show", "show"]


def test_showing_a_post_teaches_that_it_is_about_the_exception_that_spares_posts(app):
    value = state(app, "", exceptions=(Description("herons"),))
    posts = receive(app, "waders marsh reeds", "waders marsh reeds dawn", "soup")
    settle(app)
    assert actions(app, posts) == ["fold"] * 3
    app.corrections.correct(posts[0], "show", value.id)
    settle(app)
    assert actions(app, posts) == ["show", "show", "fold"]


def test_a_judged_exception_spares_a_post_that_matches_only_by_its_words(app):
    state(app, "Xq", words=("Xq",), exceptions=("robotics",))
    posts = receive(app, "Xq builds robotiq arms", "Xq eats soup")
    settle(app)
    assert actions(app, posts) == ["show", "fold"]


def test_a_nearer_correction_to_show_cancels_a_likeness_and_is_named(app):
    words = "derby penalty keeper whistle"
    folded, shown, third = receive(app, words, f"{words} crowd banner", f"{words} crowd banner drums")
    app.corrections.correct(folded, "fold")
    correction = app.corrections.correct(shown, "show")
    settle(app)
    verdict = app.feed.post(third).verdict
    assert (verdict.action, verdict.reasons[0].correction_id) == ("show", correction.id)
