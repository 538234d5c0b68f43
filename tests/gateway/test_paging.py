import asyncio

from hypothesis import given
from hypothesis import strategies as st

from guardian.gateway.paging import CALLS_TO_FIND_ONE, PageRequest, Scanned, fill
from tests.support.gateways import page_of

RUNS = st.lists(st.tuples(st.booleans(), st.integers(1, 70)), max_size=8)


class Timeline:
    """`runs` are stretches of folded or kept posts. Its pages are as long as `sizes` say, in turn."""

    def __init__(self, runs, sizes=(40,)):
        folded = [is_folded for is_folded, length in runs for _ in range(length)]
        self.ids = [str(10 + 3 * number) for number in range(len(folded))]
        self.folded = {each for each, is_folded in zip(self.ids, folded, strict=True) if is_folded}
        self.kept = [each for each in self.ids if each not in self.folded]
        self.sizes, self.calls = sizes, 0

    async def scan(self, paging):
        self.calls += 1
        ids = page_of(self.ids, min(int(paging.pop("limit")), self.sizes[self.calls % len(self.sizes)]), **paging)
        return Scanned([{"id": each} for each in ids], self.folded & set(ids))

    def page(self, limit, **cursors):
        before, page = self.calls, asyncio.run(fill(PageRequest(limit, cursors), self.scan))
        ids = [each["id"] for each in page.statuses]
        assert self.calls - before <= CALLS_TO_FIND_ONE
        assert len(ids) <= limit
        assert ids == sorted(ids, key=int, reverse=True)
        assert not self.folded & set(ids) or (len(ids), self.calls - before) == (1, CALLS_TO_FIND_ONE)
        return ids, page

    def walk(self, limit, moving, by_link, **cursors):
        """As an app does: by the Link header, or by the ids that it was given."""
        got = []
        for _ in range(len(self.ids) + 1):
            ids, page = self.page(limit, **cursors)
            if not ids:
                return [each for each in got if each not in self.folded]
            got = got + ids if moving == "max_id" else ids + got
            newest, oldest = (page.newest, page.oldest) if by_link else (ids[0], ids[-1])
            cursors[moving] = oldest if moving == "max_id" else newest
        raise AssertionError("It loops.")


@given(
    RUNS,
    st.lists(st.sampled_from([1, 2, 17, 40]), min_size=1, max_size=3),
    st.sampled_from([3, 20, 40]),
    st.booleans(),
    st.integers(1, 400),
    st.integers(400, 2000),
)
def test_a_walk_in_either_direction_gets_each_kept_post_once_and_in_order(runs, sizes, limit, by_link, low, high):
    timeline = Timeline(runs, sizes)
    between = [each for each in reversed(timeline.kept) if low < int(each) < high]

    assert timeline.walk(limit, "max_id", by_link) == timeline.kept[::-1]
    assert timeline.walk(limit, "max_id", by_link, max_id=str(high), since_id=str(low)) == between
    assert timeline.walk(limit, "min_id", by_link, max_id=str(high), min_id=str(low)) == between


@given(RUNS, st.integers(1, 40), st.integers(1, 1500))
def test_turning_round_on_any_page_skips_and_repeats_nothing(runs, limit, start):
    timeline = Timeline(runs)
    for cursor in ("max_id", "min_id"):
        ids, page = timeline.page(limit, **{cursor: str(start)})
        if ids:
            above = timeline.walk(40, "min_id", True, min_id=page.newest)
            assert above + ids + timeline.walk(40, "max_id", True, max_id=page.oldest) == timeline.kept[::-1]


def test_a_page_is_refilled_and_a_short_one_costs_one_call():
    timeline = Timeline([(False, 1), (True, 1)] * 100)

    assert (len(timeline.page(40)[0]), timeline.calls) == (40, 2)
    assert (len(timeline.page(40, since_id=timeline.ids[-7])[0]), timeline.calls) == (3, 3)


def test_a_server_that_ignores_the_cursor_ends_the_page():
    async def same(_):
        return Scanned([{"id": "2"}, {"id": "1"}], {"1", "2"})

    assert asyncio.run(fill(PageRequest(2, {}), same)).statuses == []
