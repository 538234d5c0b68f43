import io
from datetime import timedelta

from bs4 import BeautifulSoup

from guardian.feed.gists import gists_of
from guardian.home import Home
from guardian.store import Store
from guardian.upkeep.archive import write_archive
from guardian.upkeep.restore import restore
from policies.values import Reading, Value
from tests.support.filters import attached
from tests.support.pictures import attach, picture_of, screenshot_of
from tests.support.posts import actions, settle


def reason(app, post_id):
    return app.feed.post(post_id).verdict.reasons[0]


def judge_words_only(app):
    while app.worker._step("work"):
        pass


def test_the_reason_names_the_picture_that_decided_wherever_it_is(app, server, post, fold):
    fold("snakes")
    snake, soup = attach(server, picture_of("snakes")), attach(server, picture_of("soup"))
    quoted = server.statuses[app.store.posts.get(post(snake)).post.status_id]
    posts = {
        "picture 2 seems": post(soup, snake),
        "picture 1 (a still)": post(snake | {"type": "video"}),
        "picture 2 (on the link card)": post(soup, card={"url": "https://far.example", "image": snake["preview_url"]}),
        "picture 1 (in the quoted post)": post(quote={"state": "accepted", "quoted_status": quoted}),
    }
    assert actions(app, [*posts.values(), post(soup)]) == ["fold"] * 4 + ["show"]
    for named, post_id in posts.items():
        assert (reason(app, post_id).decided_by, named in reason(app, post_id).evidence) == ("picture", True)


def test_a_picture_is_fetched_and_embedded_once_as_a_preview_with_no_token(app, open_app, server, eyes, post, fold):
    snake = attach(server, picture_of("snakes"))
    ids = [post(snake), post(snake)]
    assert not {"snakes", "people"} & {*eyes.embedder.phrases}
    fold("snakes")
    fold("spiders")
    post(picture_of("soup"))
    app = open_app()
    app.store.judge_again()
    app.corrections.correct(ids[0], "fold")
    settle(app)
    assert actions(app, ids) == ["fold", "fold"]
    assert (eyes.embedder.pictures, eyes.reader.read) == (["snakes", "soup"], [])
    assert len(eyes.embedder.phrases) == len(set(eyes.embedder.phrases))
    assert [(each.token, each.params) for each in server.calls if "/files/" in each.path] == [(None, {})] * 2


def test_words_are_judged_first_and_only_a_strict_value_waits_for_the_picture(app, post, fold):
    value = fold("snakes")
    ids = [post(picture_of(each), settled=False) for each in ("snakes", "soup")]
    ids += [post(picture_of("soup"), text="Snakes everywhere", settled=False), post(settled=False)]
    judge_words_only(app)
    assert actions(app, ids) == ["show", "show", "fold", "show"]
    assert app.store.work.waiting("pictures", 1)

    app.values.save(Value(value.id, value.statement, Reading("fold", "snakes", strict=True)))
    judge_words_only(app)
    assert actions(app, ids) == ["fold", "fold", "fold", "show"]
    assert reason(app, ids[1]).evidence == "Picture 1 has not been looked at yet."
    settle(app)
    assert (actions(app, ids), app.status().pending) == (["fold", "show", "fold", "show"], 0)


def test_a_strict_value_waits_until_the_words_of_a_screenshot_are_judged_too(app, post, fold):
    fold("football", strict=True)
    post_id = post(screenshot_of("Fine weather"), settled=False)
    judge_words_only(app)
    app.worker._step("picture-work")
    assert app.store.posts.search("weather", 1)
    assert app.feed.post(post_id).verdict.waits_folded
    settle(app)
    assert actions(app, [post_id]) == ["show"]


def test_a_verdict_on_words_stands_while_the_words_of_a_picture_are_added(app, post, fold):
    fold("football")
    ids = [post(screenshot_of("Fine weather"), text=each, settled=False) for each in ("Footballers again", "Soup")]
    judge_words_only(app)
    while app.worker.step():
        assert actions(app, ids) == ["fold", "show"]
    assert app.store.db.scalar("SELECT count(*) FROM erased") == 0


def test_words_in_a_picture_are_judged_matched_and_searched_and_always_marked_as_read_by_ai(app, api, post, fold):
    fold("football")
    fold(words=("Harrowgate Manor",))
    judged = post(picture_of("soup"), screenshot_of("Two footballers\nscored"))
    ruled, covered = post(screenshot_of("Harrowgate\nManor ends")), post(screenshot_of("footballers"), sensitive=True)
    assert actions(app, [judged, ruled, covered]) == ["fold"] * 3
    assert reason(app, judged).evidence == "Read by AI in picture 2: Two footballers scored"
    assert reason(app, ruled).evidence == "It says “Harrowgate Manor” in picture 1, as read by AI."
    assert "footballers" not in reason(app, covered).evidence

    [found] = api.get("feed/search", params={"q": "scored"}).json()["items"]
    assert (found["id"], found["text"], found["pictures"][0]["words"]) == (judged, "Look", None)
    assert found["pictures"][1]["words"]["disclosure"]["ai_generated"]


def test_words_last_through_a_sync_and_an_edit_and_go_with_their_picture(app, server, now, eyes, post):
    post_id = post(screenshot_of("Harrowgate"))
    status = server.statuses[app.store.posts.get(post_id).post.status_id]
    for change, found in [({}, 1), ({"content": "Edited"}, 1), ({"media_attachments": []}, 0)]:
        status.update(change)
        now.advance(minutes=5)
        app.syncer.sync()
        settle(app)
        assert len(app.store.posts.search("Harrowgate", 5)) == found
    assert (len(eyes.reader.read), app.store.pictures.all_seen()) == (1, [])


def test_a_page_offers_the_words_where_alt_text_is_missing_and_holds_no_folded_picture(browser, server, post, fold):
    fold("snakes")
    hostile = '"><img src=x onerror=alert(1)>'
    shown = post(screenshot_of(hostile), attach(server, screenshot_of("Unused"), description="By its author"))
    card = {"url": "https://far.example", "image": attach(server, picture_of("soup"))["preview_url"]}
    folded = post(picture_of("snakes"), card=card)
    page = BeautifulSoup(browser.get("/feed?show=all").text, "html.parser")
    assert [each["alt"] for each in page.select(f"#post-{shown} img")] == [
        f"Words in the picture, read by AI: {hostile}",
        "By its author",
    ]
    assert len(page.select(f"#post-{shown} figcaption .ai")) == 1
    assert (page.select(f"#post-{folded} img"), len(page.select(f"#post-{folded} .veil"))) == ([], 1)


def test_an_exception_and_each_part_of_a_subject_count_in_pictures(app, post, fold):
    fold("snakes and spiders", exceptions=("spiders",))
    ids = [post(picture_of(each)) for each in ("snakes", "spiders")]
    assert (actions(app, ids), reason(app, ids[1]).decided_by) == (["fold", "show"], "exception")
    assert "picture 1" in reason(app, ids[1]).evidence


def test_the_briefing_does_not_take_the_words_of_a_screenshot_for_its_posters_own(app, post):
    stored = [app.store.posts.get(post(screenshot_of("I got married today"), text=""))]
    assert gists_of(stored, app.surveyor.spaces).rows == {}
    assert gists_of(stored, app.surveyor.spaces, with_pictures=True).rows == {stored[0].id: 0}


def test_a_correction_carries_to_like_pictures_and_not_to_like_captions_until_it_is_undone(app, post, fold):
    value = fold("snakes")
    missed = [post(picture_of("snakes", scene="grass", clearly=0.2), text="Found this") for _ in range(2)]
    wrong = [post(picture_of("snakes", scene="hose")) for _ in range(2)]
    others = [post(picture_of("soup"), text="Found this"), post(picture_of("snakes"))]
    made = [app.corrections.correct(missed[0], "fold", value.id), app.corrections.correct(wrong[0], "show")]
    settle(app)
    assert actions(app, [missed[1], wrong[1], *others]) == ["fold", "show", "show", "fold"]
    assert [each.id for each in app.corrections.aftermath(made[0].id).similar] == [missed[1]]
    assert reason(app, wrong[1]).evidence.startswith("By picture 1. Like a post")
    for each in made:
        app.undo_correction(each.id)
    settle(app)
    assert actions(app, [missed[1], wrong[1]]) == ["show", "fold"]


def test_a_correction_of_a_posts_words_teaches_nothing_about_its_picture_nor_one_screenshot_about_all(app, post, fold):
    value = fold("politics")
    corrected = [post(picture_of("cats", scene="sofa"), text="The minister has resigned at long last")]
    corrected += [post(screenshot_of("Ballots were counted"))]
    others = [post(picture_of("cats", scene="sofa")), post(screenshot_of("Lentil soup recipe"))]
    for each in corrected:
        app.corrections.correct(each, "fold", value.id)
    settle(app)
    assert actions(app, others) == ["show", "show"]


def test_a_correction_under_no_value_teaches_even_after_its_post_has_expired(app, now, post):
    old = post(picture_of("clowns", scene="circus"))
    app.corrections.correct(old, "fold")
    app.store.db.rows("UPDATE posts SET fetched_at = ?", (now() - timedelta(days=100)).isoformat())
    app.store.work.add("expire")
    settle(app)
    assert (app.store.posts.get(old), app.store.pictures.all_seen()) == (None, [])
    assert actions(app, [post(picture_of("clowns", scene="circus")), post(picture_of("soup"))]) == ["fold", "show"]


def test_nothing_of_a_subject_stays_after_a_preview_a_rewording_or_a_removal(app, post, fold):
    def kept():
        phrases = app.store.db.scalar("SELECT count(*) FROM picture_phrases WHERE value_id")
        return phrases, app.store.db.scalar("SELECT count(*) FROM picture_scores")

    snake = post(picture_of("snakes"))
    preview = app.preview(Value("", "No snakes", Reading("fold", "snakes")))
    assert ([each.id for _, each in preview.flips], kept()) == ([snake], (0, 0))
    value = fold("snakes")
    app.values.save(Value(value.id, "No spiders", Reading("fold", "spiders")))
    settle(app)
    assert (actions(app, [snake]), kept()) == (["show"], (1, 1))
    app.values.remove(value.id)
    settle(app)
    assert kept() == (0, 0)


def test_with_seeing_off_nothing_is_fetched_or_waited_for_and_turning_it_on_catches_up(open_app, server, fold):
    fold("snakes", strict=True)
    server.publish(media_attachments=[attach(server, picture_of("snakes"))])
    for sees, action, fetches in [(False, "show", 0), (True, "fold", 1), (False, "show", 1)]:
        app = open_app(feed={"see_pictures": sees})
        app.syncer.sync()
        settle(app)
        assert (actions(app, ["1"]), app.status().pending) == ([action], 0)
        assert sum("/files/" in each.path for each in server.calls) == fetches


def test_filter_sync_follows_a_picture(app, server, post, fold):
    fold("snakes")
    app.filter_sync.configure(enabled=True)
    post(picture_of("soup"))
    snake = post(picture_of("snakes"))
    assert attached(server) == [app.store.posts.get(snake).post.status_id]


def test_an_archive_brings_back_what_was_seen(app, tmp_path, post, fold):
    fold("snakes")
    ids = [post(picture_of("snakes")), post(screenshot_of("Harrowgate"))]
    write_archive(app.home, file := io.BytesIO())
    restore(elsewhere := Home(tmp_path / "elsewhere"), file)
    store = Store(elsewhere.data)
    assert store.pictures.sights(ids) == app.store.pictures.sights(ids) != {}
    assert [each.id for each in store.posts.search("Harrowgate", 5)] == ids[1:]
