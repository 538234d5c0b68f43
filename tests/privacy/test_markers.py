"""A marker word goes into each kind of text, every feature is used, and each text is then forgotten or deleted."""

import random

import pytest

from tests.privacy.life import Life, Parrot
from tests.privacy.texts import FEATURES, PRIVATE, TEXTS
from tests.support.mastodon_stub import MastodonStub
from tests.support.pictures import told_eyes


@pytest.fixture
def model():
    return Parrot()


@pytest.fixture
def eyes():
    return told_eyes()


@pytest.fixture
def life(app, browser, now):
    with MastodonStub() as server:
        yield Life(app, browser, server, now)


def places_with(word, read):
    return [place for place, text in read.items() if word in text]


@pytest.mark.parametrize("seed", [1, 3])
def test_what_is_forgotten_or_deleted_is_nowhere_and_what_is_private_is_never_passed_on(life, seed):
    chance = random.Random(seed)

    def shuffled(items):
        return chance.sample(items, len(items))

    words = {plant: "qz" + "".join(chance.choices("bcfhjkmpvwx", k=10)) for plant in TEXTS}
    life.state("More posts about herons")
    planted = {plant: plant(life, words[plant]) for plant in shuffled(TEXTS)}
    for each in planted.values():
        next(each)
    for nights in (1, 4):
        for use in shuffled(FEATURES):
            use(life)
        life.sleep(nights)
    life.back_up()

    shown, passed_on = life.shown(), life.passed_on()
    assert [plant.__name__ for plant in TEXTS if not places_with(words[plant], shown)] == []
    assert [place for plant in PRIVATE for place in places_with(words[plant], passed_on)] == []
    assert all(places_with(reply, passed_on) for reply in ("lovely", "superb"))

    for plant in shuffled(TEXTS):
        assert life.stored_in(words[plant]), plant.__name__
        next(planted[plant], None)
        assert not (left := life.stored_in(words[plant])), "\n".join([plant.__name__, *left])

    shown = life.shown(*words.values())
    assert {plant.__name__: found for plant in TEXTS if (found := places_with(words[plant], shown))} == {}
    assert life.call("GET /outputs/verify")["fault"] is None
    assert list(life.app.home.backups.iterdir())
