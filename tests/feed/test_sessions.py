import json
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from connectors.errors import InputError
from connectors.post import Entry
from guardian.feed.marker import Marker
from guardian.feed.offered import Offered
from policies.ranking import ids_in
from policies.values import Reading, Value
from tests.support.posts import ME, actions, make_post, receive, settle

SUBJECTS = ["football", "herons", "soup", "trains"]


def state(app, action, subject, **how):
    return app.values.save(Value("", f"{action} {subject}", Reading(action, subject, **how)))


def unread(app, cursor=None):
    return [each.id for each in app.feed.page("unread", 50, cursor).items]


def mark_read(app, page):
    app.feed.place.mark_read(app.feed.place.unread(Offered.from_cursor(page.offered)))


class Meanwhile:
    """All that can happen between two pages."""

    def __init__(self, app, now, chance):
        self.app, self.now, self.chance, self.posts = app, now, chance, {}

    def happen(self):
        events = [self.sync, self.judge, self.judge, self.correct, self.undo, self.revalue, self.sleep]
        for event in self.chance.choices(events, k=self.chance.randrange(4)):
            event()

    def sync(self, most=4):
        chance = self.chance
        for _ in range(chance.randint(1, most)):
            link = chance.choice(["", "", f"https://news.example/{chance.randrange(3)}"])
            answered = chance.choice([None, None, *chance.sample([*self.posts.values(), None], 1)])
            post = make_post(
                f"{chance.choice(SUBJECTS)} {len(self.posts)} {link}",
                author=f"{chance.choice('abcde')}@far.example",
                reply_to=answered and answered.status_id,
            )
            self.posts[receive(self.app, post)[0]] = post

    def judge(self):
        self.app.worker.step()

    def correct(self):
        self.app.corrections.correct(self.chance.choice([*self.posts]), self.chance.choice(["raise", "show", "fold"]))

    def undo(self):
        for correction in self.app.store.corrections.newest(1):
            self.app.corrections.undo(correction.id)

    def revalue(self):
        if (values := self.app.values.all()) and self.chance.random() < 0.4:
            self.app.values.remove(self.chance.choice(values).id)
        else:
            action, strict = self.chance.choice([("raise", False), ("fold", False), ("fold", True)])
            state(self.app, action, self.chance.choice(SUBJECTS), strict=strict)

    def sleep(self):
        self.now.advance(hours=self.chance.choice([1, 30]))


@pytest.mark.parametrize("seed", range(10))
def test_whatever_happens_meanwhile_each_unread_post_is_offered_once_before_caught_up(app, now, seed):
    chance, read = random.Random(seed), set()
    meanwhile = Meanwhile(app, now, chance)
    meanwhile.revalue()
    for _ in range(3):
        meanwhile.sync(most=25)
        offered, page, stops_early = Counter(), None, chance.random() < 0.3
        while page is None or (not stops_early and (page.next or page.pending)):
            if page and not page.next:
                settle(app)
            else:
                meanwhile.happen()
            page = app.feed.page("unread", chance.randint(1, 7), page and page.offered)
            offered.update(ids_in(page.items))
            assert all(page.in_thread.get(each) == "read" for each in read & set(ids_in(page.items)))

        assert set(offered.values()) <= {1}
        if not stops_early:
            assert offered.keys() >= meanwhile.posts.keys() - read
            assert "unjudged" not in actions(app, meanwhile.posts)
        meanwhile.happen()
        mark_read(app, page)
        read |= offered.keys()
        assert set(app.feed.place.unread()) == meanwhile.posts.keys() - read


@pytest.mark.parametrize("seed", range(3))
def test_the_kept_list_repeats_no_post_and_misses_none_that_is_kept_when_its_day_ends(app, now, seed):
    chance, given, page = random.Random(seed), [], None
    meanwhile = Meanwhile(app, now, chance)
    meanwhile.sleep = meanwhile.judge
    meanwhile.sync(most=40)
    while page is None or page.next:
        meanwhile.happen()
        page = app.feed.page("kept", 3, page and page.next)
        given += ids_in(page.items)
    assert len(given) == len(set(given))
    assert set(given) >= {each.id for each in app.feed.posts(meanwhile.posts) if each.verdict.action != "fold"}


def test_catching_up_goes_back_to_the_oldest_unread_post_with_folded_ones_in_their_turn(app, now):
    state(app, "fold", "football")
    old = receive(app, "long ago")
    now.advance(days=5)
    ids = receive(app, *(make_post(text, author="bo@far.example") for text in ("soup", "football", "herons")))
    settle(app)
    assert unread(app) == ids[::-1] + old


def test_a_post_that_waits_folded_for_its_verdict_is_offered_only_once_it_has_one(app):
    state(app, "fold", "football", strict=True)
    ids = receive(app, "herons")
    page = app.feed.page("unread", 50)
    assert (page.items, page.next, page.pending) == ([], None, True)
    mark_read(app, page)
    settle(app)
    page = app.feed.page("unread", 50)
    assert (ids_in(page.items), page.pending) == (ids, False)


def test_a_new_post_of_a_link_that_was_read_is_offered_in_a_place_of_its_own(app):
    state(app, "raise", "herons")
    receive(app, "herons https://news.example/a")
    settle(app)
    mark_read(app, app.feed.page("unread", 50))
    ids = receive(app, "Look https://news.example/a", "And https://news.example/a")
    settle(app)
    [item] = app.feed.page("unread", 50).items
    assert (ids_in([item]), item.placement) == (ids[::-1], "by_time")


def test_a_new_reply_comes_marked_after_the_thread_that_was_read(app):
    first = make_post("Soup?")
    [read] = receive(app, first)
    mark_read(app, app.feed.page("unread", 50))
    [new] = receive(app, make_post("Yes", reply_to=first.status_id))
    page = app.feed.page("unread", 50)
    assert (ids_in(page.items), page.in_thread) == ([read, new], {read: "read", new: "new"})
    [other] = receive(app, "Herons")
    assert ids_in(app.feed.page("unread", 2).items) == [other]


@pytest.mark.parametrize("the_page_says_what_stood_above", [True, False])
def test_going_on_from_a_place_misses_nothing_that_has_risen_above_it(app, the_page_says_what_stood_above):
    first, second, third = receive(app, "herons", "two", "three")
    if not the_page_says_what_stood_above:
        app.feed.stop_at(second)
    app.corrections.correct(first, "raise")
    if the_page_says_what_stood_above:
        app.feed.stop_at(second, above=[third])
    [late] = receive(app, "four")
    assert unread(app, app.feed.place.get().cursor) == [first, late, second]


def test_what_the_budget_leaves_out_stays_unread_and_marking_starts_no_new_budget(open_app, now):
    app = open_app(feed={"daily_budget": 2})
    left_out, *_ = receive(app, "one", "two", "three")
    settle(app)
    first = app.feed.page("unread", 50)
    assert (len(first.items), len(first.notices)) == (2, 1)
    mark_read(app, first)
    for _ in range(3):
        page = app.feed.page("unread", 50)
        assert (page.items, page.notices, app.feed.place.unread()) == ([], first.notices, [left_out])
        now.advance(days=1)
    app.corrections.correct(left_out, "raise")
    assert unread(app, first.offered) == [left_out]


def test_another_apps_marker_says_nothing_of_a_hashtags_posts(app, now):
    receive(app, "At home")
    post = make_post("From a hashtag")
    app.store.posts.save([Entry(post.status_id, post, now() - timedelta(hours=1))], ME, now(), at_home=False)
    app.feed.place.follow(Marker(now(), None))
    assert [each.post for each in app.feed.page("unread", 50).items] == [post]


def test_a_read_post_that_a_strict_value_has_not_judged_is_shown_and_says_so(app):
    ids = receive(app, "soup")
    app.feed.place.mark_read(ids)
    state(app, "fold", "football", strict=True)
    verdict = app.feed.post(*ids).verdict
    assert (verdict.action, "has not judged it" in verdict.reasons[0].evidence) == ("show", True)


def test_a_cursor_stays_short_over_many_days_and_a_cut_one_is_refused():
    cursor = Offered().including(map(str, range(500_000, 600_000))).cursor
    offered = Offered.from_cursor(cursor)
    assert len(cursor) < 200
    assert [str(each) in offered for each in (499_999, 500_000, 599_999, 600_000)] == [False, True, True, False]
    with pytest.raises(InputError, match="cursor"):
        Offered.from_cursor(cursor[:-4])


def test_the_place_in_a_folder_of_format_2_becomes_marks_on_its_posts(open_app, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "store" / "formats" / "2", tmp_path / "home")
    with closing(sqlite3.connect(tmp_path / "home" / "guardian.db")) as record, record:
        ids = [str(each) for (each,) in record.execute("SELECT id FROM posts ORDER BY id")]
        place = {"read_before": "2100-01-01T00:00:00Z", "last_id": int(ids[0]), "stopped_at": ids[1]}
        record.execute("INSERT OR REPLACE INTO state VALUES ('feed_place', ?)", [json.dumps(place)])
    app = open_app()
    assert (set(app.feed.place.unread()), app.feed.place.get().stopped_at) == (set(ids[1:]), ids[1])
    assert set(ids_in(app.feed.page("unread", 50).items)) == set(ids[1:])
