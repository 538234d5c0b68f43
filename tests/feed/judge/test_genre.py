import numpy as np
import pytest

from guardian.feed.judge.genre import Trial

LEAN = np.linspace(1, 0, 40, dtype=np.float32)


def tried(about_hits, being_hits):
    """The winner, and how many questions each claim took."""
    hits, answers = {"about": about_hits, "being": being_hits}, {"about": {}, "being": {}}
    trial = Trial("about", "being", answers)
    while questions := trial.open_questions(LEAN):
        for row, claim in questions:
            answers[claim][row] = 5.0 if row < hits[claim] else -5.0
    return trial.winner(), len(answers["about"]), len(answers["being"])


def test_a_subject_that_posts_are_about_costs_no_second_claim():
    assert tried(10, 16) == ("about", 16, 0)


@pytest.mark.parametrize(
    ("about", "being", "winner"), [(0, 5, "being"), (1, 3, "being"), (0, 1, "about"), (4, 6, "about")]
)
def test_the_other_claim_is_taken_only_if_it_finds_far_more(about, being, winner):
    assert tried(about, being) == (winner, 16, 16)
