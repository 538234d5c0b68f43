from datetime import date

import pytest

from connectors.errors import InputError
from tests.support.posts import make_post, receive, settle


def walk(app, show, limit):
    ids, cursor = [], None
    while True:
        page = app.feed.page(show, limit, cursor)
        ids += [each.id for each in page.items]
        if not (cursor := page.next):
            return ids


@pytest.mark.parametrize("limit", [1, 3, 200])
def test_paging_gives_each_post_once_across_days_and_folded_posts_stay_one_step_away(app, now, limit):
    app.values.state("No football")
    folded, kept = [], []
    for _ in range(3):
        folded += receive(app, "football")
        kept += receive(app, "soup", "herons")
        now.advance(days=2)
    settle(app)
    assert (walk(app, "kept", limit), walk(app, "folded", limit)) == (kept[::-1], folded[::-1])
    assert walk(app, "all", limit) == sorted(kept + folded, key=int, reverse=True)


def test_posts_that_arrive_while_paging_are_given_too_and_repeat_none(app):
    oldest, *_ = receive(app, "one", "two", "three")
    cursor = app.feed.page("kept", 2).next
    [late] = receive(app, "four")
    assert [each.id for each in app.feed.page("kept", 2, cursor).items] == [late, oldest]


def test_the_reading_budget_is_announced_and_loses_nothing(open_app):
    app = open_app(feed={"daily_budget": 2})
    receive(app, "one", "two", "three")
    page = app.feed.page("kept", 50)
    assert len(page.items) == 2
    assert "budget of 2 a day left out 1" in page.notices[0]
    assert len(walk(app, "all", 50)) == 3


@pytest.mark.parametrize("show", ["kept", "all"])
def test_a_made_up_cursor_gets_a_clear_answer(app, show):
    with pytest.raises(InputError, match="cursor"):
        app.feed.page(show, 5, "9999-99-99_x")


def test_reading_a_post_again_uses_up_no_id(app):
    post = make_post("soup")
    assert [receive(app, post), receive(app, post), receive(app, "herons")] == [["1"], ["1"], ["2"]]


def test_a_change_of_time_zone_moves_no_post_to_another_day(open_app, now):
    app, days = open_app(), [date(2026, 3, day) for day in range(1, 5)]
    for _ in range(6):
        receive(app, "soup")
        now.advance(hours=7)
    before = [[each.id for each in app.feed.of_day(day)] for day in days]
    moved = open_app(zone="Pacific/Auckland")
    assert [[each.id for each in moved.feed.of_day(day)] for day in days] == before
    assert sum(map(len, before)) == 6
