import re
from dataclasses import replace
from html import unescape

import pytest

from connectors.post import Media
from guardian.cli.briefing import in_words
from guardian.feed.briefing.parts import Personal
from policies.values import Reading, Value
from tests.support.briefings import a_small_day, find_stories_by_hashtag, to_me
from tests.support.posts import MARKUP, actions, make_post, receive, settle

LONG = "and then we all went down to the water again to see what had become of the boats " * 4


@pytest.fixture(autouse=True)
def _stories(monkeypatch):
    find_stories_by_hashtag(monkeypatch)


def state(app, action, word):
    return app.values.save(Value("", f"{action} {word}", Reading(action, words=(word,))))


def section(browser):
    return re.search(r'<section id="briefing".*?</section>', browser.get("/briefing").text, re.DOTALL)[0]


def visible(html):
    closed = re.sub(
        r'<div (class="panel"|hidden)>.*?</div>|<span class="(unseen|close|avatar)[^>]*>.*?</span>',
        "",
        html,
        flags=re.DOTALL,
    )
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", closed)).split())


def both(api, browser):
    return visible(section(browser)), in_words(api.get("briefing").json())


def test_the_briefing_has_the_binding_shape_with_the_weightiest_story_first(app, api):
    day = a_small_day(app)
    found = api.get("briefing").json()
    assert [each["id"] for each in found["needs_answer"]] == day["answer"]
    assert [[post["id"] for post in each["posts"]] for each in found["stories"]] == [day["ferry"], day["comet"]]
    assert (found["stories"][0]["summary"], found["unread"], found["rest"]["count"]) == (None, 13, 5)
    assert api.get(f"briefing/stories/{day['ferry'][2]}").json() == found["stories"][0]
    assert "no unread story" in api.get(f"briefing/stories/{day['rest'][0]}").json()["detail"]


def test_a_full_day_reads_in_two_minutes_and_its_page_is_light(app, api, browser, monkeypatch):
    def posts(count, mark, make=make_post):
        return [make(f"{mark(number)} {number} {LONG}", author_name="Ann Other") for number in range(count)]

    state(app, "raise", "herons")
    receive(app, *posts(10, str, to_me), *posts(120, lambda n: f"#tag{n % 20}"), *posts(60, lambda _: "herons"))
    receive(app, *posts(20, lambda n: f"https://news.example/{n // 2}"), *posts(590, lambda _: "soup"))
    briefing = app.briefer.briefing()
    people = [Personal("news", each) for each in briefing.raised[:9]]
    monkeypatch.setattr(app.briefer, "briefing", lambda: replace(briefing, from_people=people))

    for said in both(api, browser):
        assert 400 < sum(any(map(str.isalnum, word)) for word in said.split()) <= 600
        assert "16 more" in said
    assert len(section(browser)) < 40_000
    assert browser.get("/briefing/stories?skip=4").text.count('class="brief story"') == 15


def test_dismissing_marks_just_what_was_counted_and_each_marking_is_undone_by_itself(app, api):
    day = a_small_day(app)
    found = api.get("briefing").json()
    place, late = app.feed.stop_at(day["ferry"][0]), receive(app, "Just in")
    rest = api.post("briefing/read", json={"counted": found["counted"]["rest"]}).json()
    story = api.post("briefing/read", json={"counted": found["stories"][0]["counted"]}).json()
    again = api.post("briefing/read", json={"counted": found["counted"]["rest"]}).json()
    assert (rest["marked"], story["marked"], again["marked"]) == (5, 4, 0)
    assert set(app.feed.place.unread()) == {*day["comet"], *day["answer"], *late}
    assert app.feed.place.get() == place

    for each in (again, rest):
        assert api.delete(f"briefing/read/{each['marking']}").status_code == 204
    assert set(app.feed.place.unread()) == {*day["comet"], *day["answer"], *day["rest"], *late}
    body = {"counted": api.get("briefing").json()["counted"]["rest"], "last_id": found["last_id"]}
    assert api.post("briefing/read", json=body).json()["marked"] == 5


def test_what_is_opened_comes_in_pages_without_what_was_folded_since(app, api, browser):
    ids = receive(app, *(f"{'soup' if number else 'gloom'} {number}" for number in range(20)))
    counted = api.get("briefing").json()["counted"]["rest"]
    state(app, "fold", "gloom")
    first = api.get("briefing/posts", params={"counted": counted, "limit": 12}).json()
    second = api.get("briefing/posts", params={"counted": counted, "cursor": first["next"]}).json()
    assert [each["id"] for each in first["items"] + second["items"]] == ids[:0:-1]
    page = browser.get("/briefing/posts", params={"counted": counted, "first": ids[3]}).text
    assert re.findall(r'data-id="(\d+)"', page) == [ids[3], *ids[:5:-1]]
    assert api.get("briefing/posts", params={"counted": "nonsense"}).status_code == 422


def test_warnings_stay_closed_and_nothing_folded_shows(app, api, browser):
    state(app, "raise", "herons")
    state(app, "fold", "gloom")
    receive(
        app,
        to_me("Xqzmark dies", warning="Finale"),
        make_post("herons Xqzmark", quote=make_post("Xqzmark", warning="Quoted finale")),
        make_post("", tags=("herons",), sensitive=True, media=(Media("image", "Xqzmark"),)),
        "Xqzmark gloom #ferry",
        "No boats #ferry",
        *(make_post("Xqzmark #ferry", warning="Boats") for _ in range(2)),
    )
    for said in (section(browser), *both(api, browser)):
        assert "Xqzmark" not in said
        assert all(each in said for each in ("Finale", "Quoted finale", "No boats"))


def test_a_posters_words_stay_text(app, api, browser):
    posts = [make_post(f"{MARKUP}\nTHE REST #ferry", author_name=f"{MARKUP}\nTHE REST") for _ in range(3)]
    receive(app, *posts, to_me(f"{MARKUP}\nTHE REST", author_name=MARKUP))
    assert not re.search("<(img|script)", section(browser))
    assert not re.search("^THE REST", both(api, browser)[1], re.MULTILINE)


def test_an_empty_day_and_a_day_of_one_post_are_short_and_true(app, api, browser):
    assert both(api, browser) == ("Briefing Nothing is unread.", "Nothing is unread.")
    receive(app, "Lentil soup")
    settle(app)
    for said in both(api, browser):
        assert "1 unread post." in said
        assert "Lentil soup" in said
        assert len(said.split()) < 25


def test_a_flood_is_named_and_does_not_crowd_others_out(app, api, browser):
    state(app, "raise", "herons")
    receive(app, "herons, at last", to_me("Tea?"))
    flood = {"author": "loud@far.example", "author_id": "9"}
    receive(app, *(make_post(f"{word} {n}", **flood) for word in ("herons", "soup") for n in range(40)))
    receive(app, *(to_me(f"Look {n}", **flood) for n in range(20)))
    for said in both(api, browser):
        assert all(each in said for each in ("herons, at last", "Tea?", "All are from loud@far.example."))
        assert len(said.split()) < 130


def test_posts_that_wait_for_a_verdict_are_only_counted_and_a_lack_of_notifications_is_said(
    app, api, browser, monkeypatch
):
    monkeypatch.setattr(app.unanswered, "note", lambda: "Your server offers no notifications.")
    app.values.save(Value("", "No gloom", Reading("fold", "gloom")))
    receive(app, "Xqzmark")
    for said in both(api, browser):
        assert "still reading" in said
        assert "offers no notifications" in said
        assert "Xqzmark" not in said


def test_a_muted_story_is_gone_at_once_and_back_when_its_value_ends(app, api, browser, now):
    state(app, "raise", "harbour")
    day = a_small_day(app)
    value = api.put(f"briefing/stories/{day['ferry'][1]}/mute", json={"days": 1}).json()
    assert (value["statement"], value["action"]) == ("Mute the story “ferry”", "fold")
    found = api.get("briefing").json()
    assert ([each["id"] for each in found["stories"]], found["folded"]) == (day["comet"][:1], 4)
    assert "Folds posts on one story, “ferry”, until" in browser.get("/values").text
    settle(app)
    assert actions(app, day["ferry"] + day["rest"]) == ["fold"] * 4 + ["show"] * 5

    now.advance(days=1)
    assert actions(app, day["ferry"]) == ["raise"] * 4
    api.put(f"briefing/stories/{day['comet'][0]}/follow")
    assert [each.statement for each in app.values.all()] == ["raise harbour", "Follow the story “comet”"]


def test_a_story_has_one_value_however_often_it_is_followed(app, api):
    day = a_small_day(app)
    first, second = (api.put(f"briefing/stories/{each}/follow").json() for each in day["comet"][:2])
    assert first["id"] == second["id"] == api.get("briefing").json()["stories"][1]["value_id"]
    assert actions(app, day["comet"] + day["ferry"]) == ["raise"] * 3 + ["show"] * 4
    assert api.put(f"briefing/stories/{day['comet'][0]}/follow", json={"days": 0}).status_code == 422


def test_saved_posts_come_up_on_today_in_a_reading_window_alone(app, browser, now):
    state(app, "raise", "herons")
    app.saved.save(*receive(app, "A long read"))
    app.planner.make(app.clock.today())
    assert 'id="saved"' not in browser.get("/").text
    now.advance(hours=3, minutes=40)
    assert 'id="saved"' in browser.get("/").text
    assert "A long read" in browser.get("/saved").text


def test_the_demo_is_given_its_two_values_once(open_app):
    demo = open_app(demo=True)
    assert [each.statement for each in demo.values.all()] == ["More birds", "No politics"]
    for value in demo.values.all():
        demo.values.remove(value.id)
    assert open_app(demo=True).values.all() == open_app().values.all() == []
