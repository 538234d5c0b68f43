from playwright.sync_api import expect

from policies.values import Reading, Value
from tests.support.browsers import press
from tests.support.posts import make_post, receive, settle


def state(app, action, subject, **how):
    return app.values.save(Value("", f"{action} {subject}", Reading(action, subject, **how)))


def ids_on(page):
    page.locator("#end").wait_for()
    return page.locator(".post").evaluate_all("(posts) => posts.map((each) => each.dataset.id)")


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).click()


def test_posts_that_are_judged_while_one_reads_come_once_and_only_those_offered_are_marked(visit):
    app, page = visit()
    state(app, "raise", "herons")
    with app.home.lock("work"):
        ids = receive(app, *(f"{'herons' if number % 3 else 'soup'} {number}" for number in range(8)))
        page.goto("/feed?limit=5")
        seen = ids_on(page)
        app.corrections.correct(ids[0], "raise")
        follow(page, "Read on")
        seen += ids_on(page)
        expect(page.get_by_role("heading", name="Guardian is still reading.")).to_be_visible()
        assert page.get_by_text("caught up").count() == 0
    settle(app)
    follow(page, "Look again")
    expect(page.get_by_text("You're caught up.")).to_be_visible()
    assert sorted(seen + ids_on(page)) == sorted(ids)

    late = receive(app, "Just in")
    press(page, "Mark all as read")
    expect(page.locator(".post .prose")).to_have_text(["Just in"])
    assert app.feed.place.unread() == late


def test_a_new_reply_to_a_thread_that_was_read_is_marked(visit):
    app, page = visit()
    first = make_post("Soup?")
    app.feed.place.mark_read(receive(app, first))
    receive(app, make_post("Yes please", reply_to=first.status_id))
    page.goto("/feed")
    expect(page.locator(".in-thread, .prose")).to_have_text(
        ["You have read this", "Soup?", "New in this thread", "Yes please"]
    )


def test_an_opened_fold_stays_open_with_the_focus_and_its_reason_spoils_nothing(visit):
    app, page = visit()
    state(app, "fold", "finales")
    [post_id] = receive(app, make_post("Finale: Xqzmark dies", warning="Television"))
    settle(app)
    page.goto("/feed")
    for key in ("j", "w", "m"):
        page.keyboard.press(key)
    expect(page.get_by_text("Your place is marked.")).to_be_visible()
    expect(page.locator(f"#mark-{post_id}")).to_be_focused()
    expect(page.get_by_text("To fold:")).to_be_visible()
    assert "Xqzmark" not in page.locator("main").inner_text()


def test_a_correction_shows_the_similar_posts_and_its_proposal_in_place_and_undo_takes_all_back(visit):
    app, page = visit()
    texts = ("crypto prices fell at dawn", "Soup for lunch", "crypto prices fell at dawn again", "crypto is back")
    similar, _, corrected, by_the_value = (page.locator(f"#post-{each}") for each in receive(app, *texts))
    page.goto("/feed")
    corrected.get_by_text("Why?").click()
    corrected.get_by_label("Why, in your own words").fill("I'm sick of crypto")
    press(corrected, "Fold it")
    expect(similar.get_by_text("Folded by an earlier correction")).to_be_visible()
    expect(corrected.locator(".similar")).to_contain_text("similar post")
    press(corrected, "Yes, keep it")
    expect(by_the_value.get_by_text("Folded under")).to_be_visible()
    expect(corrected.get_by_text("Undo takes that back too.")).to_be_visible()

    press(corrected, "Undo")
    expect(page.get_by_text("Undone. The value is removed.")).to_be_visible()
    expect(page.locator(".post.fold")).to_have_count(0)
    assert app.values.all() == []


def test_a_post_that_is_drawn_again_keeps_the_others_who_shared_its_link(visit):
    app, page = visit()
    _, outer = receive(app, "See https://news.example/herons", "Look at https://news.example/herons")
    page.goto("/feed")
    page.locator(f"#post-{outer}").press("w")
    press(page.locator(".why[open]"), "Raise it")
    expect(page.locator(f"#post-{outer}.raise .post")).to_have_count(1)
