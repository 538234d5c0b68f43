from datetime import UTC, datetime, time
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from policies.attention import NIGHT, Attention, BareBlock, arranged, attention_at
from policies.values import Hours

spans = st.lists(st.times(), min_size=2, max_size=2, unique=True).map(sorted)
slots = st.builds(lambda kind, span: BareBlock(kind, *span), st.sampled_from(["commitment", "reading", "focus"]), spans)


@given(st.lists(slots, max_size=8, unique=True))
def test_commitments_never_move_and_what_gives_way_overlaps_nothing(wanted):
    placed = arranged(wanted)
    assert {each for each in placed if not each.gives_way} == {each for each in wanted if not each.gives_way}
    for one, other in combinations(placed, 2):
        assert not (one.gives_way or other.gives_way) or one.end <= other.start


def test_reading_moves_to_the_end_of_what_is_in_its_way():
    day = [BareBlock("reading", time(12), time(13)), BareBlock("commitment", time(12, 30), time(14))]
    assert arranged(day)[1] == BareBlock("reading", time(14), time(15))


def test_quiet_hours_end_in_the_morning_and_a_reading_window_overrules_them():
    def at(day, hour, minute=0):
        return datetime(2026, 3, day, hour, minute, tzinfo=UTC)

    late = [Hours(time(23), time(23, 30))]
    assert attention_at(at(2, 22, 45), late, [NIGHT]) == Attention(True, at(3, 7), at(2, 23), False)
    assert attention_at(at(2, 23, 10), late, [NIGHT]) == Attention(in_reading_window=True)
