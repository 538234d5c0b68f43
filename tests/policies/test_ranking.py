from hypothesis import given
from hypothesis import strategies as st

from connectors.post import Card
from policies.ranking import FeedPost, rank, within_budget
from policies.verdicts import Verdict
from tests.support.posts import make_post


def item(name, by=None, action="show", protection=None, body="", **fields):
    return FeedPost(name, make_post(body, status_id=name, **fields), by or name, protection, (), Verdict(action))


def order(threads):
    return [each.id for thread in threads for each in thread]


def test_raised_posts_come_first_then_people_who_rarely_post():
    posts = [item("newest"), item("rare"), item("raised", action="raise"), item("oldest")]
    assert order(rank(posts, rare_posters={"rare"}, per_author=3)) == ["raised", "rare", "newest", "oldest"]


def test_an_authors_posts_beyond_the_cap_go_last_but_mentions_do_not():
    posts = [item("a", "loud"), item("b", "loud"), item("to_me", "loud", protection="mention"), item("quiet")]
    assert order(rank(posts, rare_posters=(), per_author=1)) == ["a", "to_me", "quiet", "b"]


def test_raised_posts_come_first_however_many_one_author_has():
    posts = [item("other"), *(item(name, "loud", "raise") for name in "abcde"), item("plain", "loud")]
    assert order(rank(posts, rare_posters=(), per_author=3)) == [*"abcde", "other", "plain"]


def test_a_thread_stays_together_in_reading_order_and_rises_as_one():
    posts = [
        item("other"),
        item("third", reply_to="second", action="raise"),
        item("between"),
        item("second", reply_to="first"),
        item("first"),
    ]
    assert order(rank(posts, rare_posters=(), per_author=3)) == ["first", "second", "third", "other", "between"]


def test_one_link_shared_many_times_is_one_item():
    posts = [
        item("a", card=Card("https://www.news.example/story/?utm_source=a", "Story", "")),
        item("b", body="Read this: http://news.example/story."),
        item("c", body="https://news.example/story?id=2"),
    ]
    [[first], [second]] = rank(posts, rare_posters=(), per_author=3)
    assert (first.id, [each.id for each in first.also_shared], second.id) == ("a", ["b"], "c")


def test_links_that_differ_in_more_than_tracking_stay_apart():
    posts = [item(name, body=f"https://jobs.example/ad?reference={name}&ref=feed") for name in "ab"]
    assert order(rank(posts, rare_posters=(), per_author=3)) == ["a", "b"]


def test_a_budget_keeps_room_for_a_rare_poster_and_never_cuts_a_mention():
    posts = [*(item(f"raised{n}", action="raise") for n in range(8)), item("rare"), item("to_me", protection="mention")]
    kept = order(within_budget(rank(posts, rare_posters={"rare"}, per_author=3), 5))
    assert kept == ["raised0", "raised1", "raised2", "raised3", "rare", "to_me"]


@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.none() | st.integers(0, 12), st.integers(0, 6), st.booleans()), max_size=12
    )
)
def test_ranking_neither_loses_nor_doubles_a_post_even_when_replies_go_in_circles(drawn):
    posts = [
        item(str(n), by, "raise" if up else "show", body=f"https://a.example/{link}", reply_to=parent and str(parent))
        for n, (by, parent, link, up) in enumerate(drawn)
    ]
    shown = [each for thread in rank(posts, rare_posters={"a"}, per_author=2) for each in thread]
    assert sorted(one.id for each in shown for one in (each, *each.also_shared)) == sorted(each.id for each in posts)
