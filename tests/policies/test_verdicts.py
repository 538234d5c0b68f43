from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.conditions import Arrival
from policies.conflicts import contradictions
from policies.values import Hours, Reading, Value
from policies.verdicts import Case, Correction, Score, decide, protection_of, with_parent
from tests.support.posts import make_post

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


def value(action, value_id=None, subject="football", **reading):
    return Value(value_id or action, f"{action} {subject}", Reading(action, subject, **reading))


def scored(**matches):
    return {value_id: Score(match, "entailment", passage=2) for value_id, match in matches.items()}


def case(post=None, handle="bo@far.example", **matches):
    post = post or make_post("What a goal!")
    return Case(post, Arrival(handle), protection_of(post, "me"), scored(**matches))


def test_a_reason_names_the_value_the_stage_the_score_and_the_passage():
    verdict = decide(case(fold=0.9), [value("fold")], NOON)
    [reason] = verdict.reasons
    assert verdict.action == "fold"
    assert (reason.value_id, reason.decided_by, reason.score, reason.passage) == ("fold", "entailment", 0.9, 2)


@pytest.mark.parametrize("addressed", [{"author_id": "me"}, {"visibility": "direct"}, {"mention_ids": ("me",)}])
def test_what_is_by_or_to_the_user_is_never_folded(addressed):
    post = make_post("What a goal!", server_filters=("sport",), **addressed)
    corrected = replace(case(post, fold=1.0), correction=Correction("1", "1", "fold", None, None, NOON))
    verdict = decide(corrected, [value("fold", strict=True, strength="absolute")], NOON)
    assert (verdict.action, verdict.reasons[0].decided_by) == ("show", "protection")


def test_doubt_shows_and_waiting_shows_unless_the_value_is_strict():
    ordinary, strict = [value("fold")], [value("fold", strict=True)]
    assert [decide(each, ordinary, NOON).action for each in (case(fold=0.4), case())] == ["show", "unjudged"]
    assert [decide(each, strict, NOON).action for each in (case(fold=0.4), case(), case(fold=0.1))] == [
        "fold",
        "fold",
        "show",
    ]


def test_a_mild_value_acts_on_clear_matches_only():
    assert [decide(case(fold=match), [value("fold", strength="mild")], NOON).action for match in (0.6, 0.9)] == [
        "show",
        "fold",
    ]


def test_a_value_ends_at_its_expiry():
    until_noon = [value("fold", until=NOON)]
    assert decide(case(fold=0.9), until_noon, NOON - timedelta(seconds=1)).action == "fold"
    assert decide(case(fold=0.9), until_noon, NOON).action == "show"


@pytest.mark.parametrize(("hour", "action"), [(17, "show"), (18, "fold"), (2, "fold"), (6, "show")])
def test_hours_can_cross_midnight(hour, action):
    assert (
        decide(case(fold=0.9), [value("fold", hours=Hours(time(18), time(6)))], NOON.replace(hour=hour)).action
        == action
    )


@pytest.mark.parametrize("rule", ["show", "raise", "fold"])
def test_the_users_rule_settles_a_conflict_and_both_sides_are_given(rule):
    verdict = decide(case(fold=0.9, up=0.8), [value("fold"), value("raise", "up")], NOON, rule)
    assert verdict.action == verdict.reasons[0].wants == rule
    assert {reason.value_id for reason in verdict.reasons} == {"fold", "up", None}


def test_never_hide_a_person_beats_any_fold_for_that_person_alone():
    values = [value("fold", strict=True), value("raise", subject="", strength="absolute", people=("ana@far.example",))]
    assert decide(case(handle="ana@far.example", fold=1.0), values, NOON, "fold").action == "raise"
    assert decide(case(handle="ana@other.example", fold=1.0), values, NOON, "fold").action == "fold"


def test_an_excepted_person_or_subject_is_left_alone():
    values = [value("fold", exceptions=("@Ana@far.example", "the cup"))]
    in_the_cup = replace(case(), scores={"fold": Score(0.9, "entailment", exception="the cup")})
    assert decide(case(handle="ana@far.example", fold=0.9), values, NOON).action == "show"
    assert [(each.decided_by, each.wants) for each in decide(in_the_cup, values, NOON).reasons] == [
        ("exception", "show")
    ]


@pytest.mark.parametrize(
    ("text", "untaught", "decided"), [("What a goal!", 0.8, True), ("Football", 0.2, True), ("Soup", 0.2, False)]
)
def test_a_similar_correction_is_the_reason_only_where_the_post_would_have_been_folded(text, untaught, decided):
    score = Score(0.1, "embedding", follows=Correction("7", "3", "show", None, None, NOON), untaught=untaught)
    verdict = decide(replace(case(make_post(text)), scores={"fold": score}), [value("fold")], NOON)
    reasons = [(each.decided_by, each.correction_id, each.post_id) for each in verdict.reasons]
    assert (verdict.action, reasons) == ("show", [("similar_correction", "7", "3")] * decided)


def test_the_users_own_server_filter_folds_and_says_which():
    verdict = decide(case(make_post("Goal", server_filters=("Sport",))), [], NOON)
    assert (verdict.action, verdict.reasons[0].evidence) == ("fold", "Sport")


def test_a_short_reply_takes_its_parents_subject_but_not_its_tone():
    values = [value("fold", "subject"), value("fold", "tone", kind="tone")]
    own, parent = scored(subject=0.1, tone=0.1), scored(subject=0.9, tone=0.9)
    short = with_parent(make_post("What a finish!"), own, "7", parent, values)
    assert (short["subject"].match, short["subject"].stage, short["tone"].match) == (0.9, "parent", 0.1)
    assert with_parent(make_post("On another matter. " * 20), own, "7", parent, values) == own


def test_a_value_that_asks_the_opposite_of_another_gets_a_warning():
    others = [value("fold", subject="politics"), value("fold", "cats", subject="cats")]
    [warning] = contradictions(value("raise", subject="local politics"), others, "show")
    assert "“fold politics”" in warning


readings = st.builds(
    Reading,
    action=st.sampled_from(["fold", "raise", "none"]),
    subject=st.just("football"),
    strength=st.sampled_from(["mild", "normal", "absolute"]),
    strict=st.booleans(),
)


@given(
    st.lists(st.tuples(readings, st.none() | st.floats(0, 1)), max_size=4),
    st.booleans(),
    st.sampled_from(["show", "raise", "fold"]),
)
def test_whatever_the_values_a_raise_or_fold_has_its_reason_and_a_mention_stays(judged, mentions_me, rule):
    values = [Value(f"v{number}", "", reading) for number, (reading, _) in enumerate(judged)]
    matches = {f"v{number}": match for number, (_, match) in enumerate(judged) if match is not None}
    post = make_post("Goal", mention_ids=("me",) * mentions_me)
    verdict = decide(case(post, **matches), values, NOON, rule)
    assert not (mentions_me and verdict.action == "fold")
    assert verdict.action not in ("raise", "fold") or verdict.reasons[0].wants == verdict.action
    assert verdict.action == decide(case(post, **matches), values[::-1], NOON, rule).action
