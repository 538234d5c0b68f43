import numpy as np
import pytest

from connectors.post import Card, Entry, Person
from guardian.feed.briefing.personal.fitting import FOLDER, examples, gists_of_texts
from guardian.feed.briefing.personal.reader import WEIGHTS
from guardian.feed.gists import gists_of
from guardian.models.signs.fitting import fingerprint
from tests.support.posts import ME, make_post, receive, settle

LOSS = "My mother died last night after a long illness. I will be away from here for a bit."
JOB = "I got the job at the observatory! I signed the contract today and start in May."
HELP = "Could anyone lend me a van on Saturday? I have to move out and I'm really stuck. Please boost."
QUESTION = "Can anyone recommend a good rain jacket for cycling? What do you all wear?"
ANN = {"author": "ann@far.example", "author_id": "7"}


@pytest.fixture
def app(open_app, real_models):
    return open_app(models=real_models, model={"backend": "none"})


def from_people(app, *posts):
    receive(app, *posts)
    app.briefer.briefing()
    settle(app)
    return [(each.kind, each.post.post.body) for each in app.briefer.briefing().from_people]


def test_the_shipped_weights_were_fitted_to_the_examples_as_they_stand():
    with np.load(FOLDER / WEIGHTS) as saved:
        assert saved["fingerprint"] == fingerprint(examples()), "Refit them, as fitting.py says."


def test_examples_are_embedded_as_posts_are(app, real_models):
    text = f"{LOSS} #InMemory https://far.example/a\n" + "She grew roses, and talked to each of them by name. " * 9
    stored = app.store.posts.by_ids(receive(app, text))
    real, fitted = (
        gists_of(stored, app.surveyor.spaces, 9),
        gists_of_texts([text], real_models.posts, real_models.memories),
    )
    assert np.allclose(real.multilingual, fitted.multilingual, atol=1e-3)
    assert np.allclose(real.english, fitted.english, atol=1e-3)


def test_news_comes_before_help_and_questions_and_the_rest_is_left(app):
    others = [
        "Famous conductor dies at 91",
        "Why is it always raining when I forget my coat?",
        "Which Cheese Matches Your Personality?",
        "Need new tyres? Visit our garage for 20% off.",
        "Had toast for lunch again.",
        "🎉",
    ]
    found = from_people(app, QUESTION, LOSS, *others, HELP)
    assert found == [("news", LOSS), ("help", HELP), ("question", QUESTION)]


def test_news_counts_in_another_language_and_behind_a_content_warning(app):
    german = "Wir haben gestern geheiratet! Ich bin so glücklich."
    assert set(from_people(app, german, make_post(LOSS, warning="death"))) == {("news", german), ("news", LOSS)}


def test_only_what_a_followed_person_says_to_all_counts(app):
    app.store.sources.set_followed([Person("7", ANN["author"]), Person(ME.id, ME.acct)])
    left_out = [
        make_post(JOB),
        make_post(JOB, **ANN, by_bot=True),
        make_post(JOB, **ANN, reply_to="1", reply_to_author_id="8"),
        make_post(JOB, author=ME.acct, author_id=ME.id),
        make_post("Wow", **ANN, quote=make_post(JOB)),
        make_post("Read this", **ANN, card=Card("https://far.example/a", "My news", JOB)),
    ]
    in_own_thread = make_post(QUESTION, **ANN, reply_to="2", reply_to_author_id="7")
    assert from_people(app, *left_out, in_own_thread) == [("question", QUESTION)]


@pytest.mark.parametrize("followed", [[], [Person("7", ANN["author"])]])
def test_a_post_that_came_only_as_a_boost_does_not_count(app, followed):
    app.store.sources.set_followed(followed)
    app.store.posts.save([Entry("1", make_post(JOB, **ANN), boosted_by="bo@far.example")], ME, app.clock.local())
    assert from_people(app, make_post(LOSS, **ANN)) == [("news", LOSS)]


def test_one_author_has_two_places_and_news_takes_them_first(app):
    found = from_people(app, *(make_post(text, **ANN) for text in (LOSS, JOB, HELP, QUESTION)))
    assert set(found) == {("news", LOSS), ("news", JOB)}


def test_nothing_is_found_in_an_empty_day_or_before_posts_are_embedded(app):
    assert app.briefer.briefing().from_people == []
    receive(app, LOSS)
    assert app.briefer.briefing().from_people == []


def test_with_other_embedders_none_is_found(open_app):
    assert from_people(open_app(), LOSS) == []
