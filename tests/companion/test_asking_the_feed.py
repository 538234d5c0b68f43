from datetime import timedelta

import pytest

from connectors.post import Entry
from policies.values import Reading, Value
from tests.support.notes import note
from tests.support.posts import ME, make_post, receive, settle
from tests.support.talk import say, words

OLA = {"author": "ob@north.example", "author_name": "Ola Berg"}


def arrive(app, *posts):
    ids = receive(app, *posts)
    app.store.work.add("brief")
    settle(app)
    return ids


def shown(app, message, **chances):
    return list(say(app, message, **chances).attached.post_ids)


def saved(app):
    return [each.id for each in app.saved.all()]


def test_catching_up_puts_what_needs_an_answer_first_and_quotes_no_poster(app, model):
    app.values.state("More herons")
    app.values.state("No football")
    direct, herons, *_ = arrive(
        app, make_post("Zebra, free on Friday?", visibility="direct"), "herons", "football", "soup"
    )
    reply = say(app, "<missed catch me up>")
    assert reply.reply.text.startswith("You have 3 unread posts. 1 message needs your answer.")
    assert reply.attached.post_ids == (direct, herons)
    assert "Zebra" not in reply.reply.text
    assert shown(app, "<unanswered any messages?>") == [direct]
    app.unanswered.dismiss(direct)
    assert words(app, "<unanswered any messages?>").startswith("I see nothing that waits")
    assert model.prompts == []


def test_an_empty_feed_gives_short_true_answers(app):
    assert words(app, "<missed catch me up>") == "You are caught up."
    assert words(app, "<missed what did I miss {when yesterday}>") == "Nothing: no posts came in yesterday."
    assert words(app, "<loudest who posts the most>").startswith("No posts came in")
    assert words(app, "<save save that>").startswith("Which post")
    assert words(app, "what did I save?").startswith("You have saved no post")


def test_an_earlier_day_is_told_by_itself(app, now):
    arrive(app, "soup", "bread")
    now.advance(days=1)
    arrive(app, "herons")
    assert words(app, "<missed what did I miss {when yesterday}>").startswith("2 posts came in yesterday.")
    assert words(app, "<find any {topic soup} {when today}>").endswith("though none came in today.")


@pytest.mark.parametrize("name", ["Ola", "ola berg", "Ola's", "@ob@north.example", "ob", "Kit or Ola"])
def test_a_name_finds_what_that_person_wrote(app, name):
    own, *_ = arrive(app, make_post("Night bus", **OLA), "Met Ola Berg", make_post("Hi", author_name="Olaf"))
    assert shown(app, f"<find anything from {{who {name}}}>") == [own]


def test_boosts_and_mentions_stand_in_only_for_someone_who_wrote_nothing(app):
    mention, _ = arrive(app, "Met Tomas", "Tomasz is here")
    app.store.posts.save([Entry("9", make_post("Old maps"), boosted_by="kit@south.example")], ME, app.clock.local())
    assert "but they boosted 1 post" in words(app, "<find anything from {who Kit}>")
    assert shown(app, "<find anything from {who Tomas}>") == [mention]
    assert words(app, "<find anything from {who Zed}>") == "I found no post by “Zed”, shown or folded."


def test_in_doubt_the_feed_answers_only_if_it_has_posts_on_the_subject(app, model):
    trains, _ = arrive(app, "trains cancelled", "soup")
    assert shown(app, "<ask what happened with the trains>", ask=0.5, find=0.2) == [trains]
    assert model.prompts == []
    assert shown(app, "<ask what happened with the volcano>", ask=0.5, find=0.2) == []
    assert shown(app, "<ask how fast are trains>") == []
    assert len(model.prompts) == 2


def test_in_doubt_the_users_own_life_comes_before_the_feed(app):
    arrive(app, "dentist strike")
    note(app, "The dentist gave me a filling.")
    assert shown(app, "<recall what happened with the dentist>", recall=0.5, ask=0.4) == []


def test_the_loudest_are_shown_and_not_named(app):
    arrive(app, "soup", "bread")
    assert words(app, "<loudest who posts the most>").startswith("Nobody stands out")
    *_, latest = arrive(app, *(make_post(f"Bus {number}", **OLA) for number in range(3)))
    reply = say(app, "<loudest who posts the most>")
    assert reply.reply.text == "5 posts came in today. The author of this one wrote the most: 3 of them."
    assert reply.attached.post_ids == (latest,)


def test_why_a_post_was_not_hidden(app):
    def why(topic):
        say(app, f"<find find {{topic {topic}}}>")
        return words(app, "<why:shown why didn't you hide that?>")

    arrive(app, "soup", "football derby", make_post("football tickets", visibility="direct"))
    assert why("soup") == "I did not fold this post, as none of your values folds anything."
    value = app.values.save(Value("", "No football", Reading("fold", subject="football")))
    settle(app)
    assert "The nearest value is “No football”, with a match of" in why("soup")
    assert why("tickets") == "I did not fold this post: I never fold direct messages."
    assert why("derby").startswith("I folded this post")
    app.values.snooze(value.id, app.clock.now() + timedelta(days=1))
    assert why("derby").endswith("It falls under “No football”, but that is paused.")


def test_saving_takes_the_posts_just_shown_and_undo_spares_those_saved_before(app):
    older, newer, _ = arrive(app, make_post("Bus", **OLA), make_post("Tram", **OLA), "soup")
    say(app, "<find anything from {who Ola}>")
    assert words(app, "<save save the second one>") == "Saved for later: 1 post."
    assert saved(app) == [older]
    assert words(app, "<save save it>") == "That is saved already."
    say(app, "<find anything from {who Ola}> and <save save them>")
    assert shown(app, "what did I save?") == [newer, older]
    assert words(app, "<undo undo>") == "I have undone this: “Saved for later: 1 post.”"
    assert saved(app) == [older]


def test_a_named_post_is_saved_and_undo_survives_its_deletion(app):
    soup, _ = arrive(app, "soup", "bread")
    assert "saved nothing" in words(app, "<save save the {topic volcano} post>")
    say(app, "<save save the {topic soup} post>")
    assert saved(app) == [soup]
    app.store.posts.delete(soup)
    assert words(app, "<undo undo>").startswith("I have undone")


def test_the_plainest_wordings_reach_the_feed_with_the_real_models(open_app, real_models):
    app = open_app(models=real_models, model={"backend": "none"})
    strike, bus, _ = arrive(
        app, "Die Lokführer streiken wieder, kein Zug fährt.", make_post("Soup for lunch.", **OLA), "A barn owl!"
    )
    assert words(app, "catch me up").startswith("You have 3 unread posts.")
    assert shown(app, "anything from Ola?") == [bus]
    assert shown(app, "what's going on with the trains?") == [strike]
    assert shown(app, "save that for later") == shown(app, "show my saved posts") == [strike]
    assert words(app, "what's going on with volcanoes?").startswith("I found no post")
