"""A mind that is not the companion's."""

from zoneinfo import ZoneInfo

import pytest

from guardian.clock import Clock
from guardian.home import Home
from guardian.mind import Identity, Mind
from guardian.mind.planning import Concern
from guardian.mind.themes import Themes
from guardian.models.generate import LoggedModel
from guardian.models.kit import ModelKit
from guardian.settings import MemorySettings, ModelSettings
from guardian.store import Store
from guardian.store.memories import NewMemory
from policies.conduct import Breach
from tests.support.fakes import WordEmbedder, WordEntailer


class NoRain:
    def breach_in(self, sentence, **_):
        return Breach("it spoke of rain", "") if "rain" in sentence else None


@pytest.fixture
def clock(now):
    return Clock(ZoneInfo("UTC"), now)


@pytest.fixture
def mind(tmp_path, clock, model):
    (home := Home(tmp_path / "baker")).create()
    store, kit = Store(home.data), ModelKit(WordEmbedder("a"), WordEmbedder("b"), WordEntailer(), chat=model)
    baker = Identity(lambda memory: memory.speaker is None, about="I am a baker, and fiction.")
    return Mind(baker, store, clock, LoggedModel(ModelSettings(), store, clock, kit), NoRain(), kit, MemorySettings())


def live(mind, now, *days):
    for texts in days:
        now.advance(days=1)
        mind.stream.add([NewMemory("note", text, now()) for text in texts])


def test_it_recalls_and_reflects_as_whoever_it_is_given(mind, now, model):
    live(
        mind,
        now,
        ["I burnt the morning loaves in my oven."],
        ["My oven burnt more loaves, and I sighed."],
        ["I saw a wren."],
    )
    assert "wren" in mind.retriever.search("wren")[0].memory.text
    model.replies = ["You keep losing loaves."]
    mind.reflection.reflect()
    [insight] = mind.stream.newest(5, kind="reflection")
    assert (len(insight.cites), model.prompts[0].startswith("I am a baker")) == (2, True)


@pytest.mark.parametrize(
    ("written", "is_kept"), [("I ate early, so today I bake.", True), ("Today brings rain.", False)]
)
def test_it_plans_under_the_conduct_that_it_is_given(mind, clock, model, written, is_kept):
    model.replies = [written]
    material = mind.planning.material(clock.today(), [Concern("open the shop")], [])
    assert bool(mind.planning.intentions(material, clock.today())) == is_kept


def test_what_recurs_on_the_same_days_joins_a_theme_and_what_is_daily_does_not(mind, now, clock):
    late, slept, soup = "worked late again", "slept badly tonight", "soup lunch"
    live(mind, now, [late, slept, soup], [soup], [soup], [late, slept], [soup], [soup])
    memories = [each for each in mind.stream.newest(20)[::-1] if each.text != soup or int(each.id) > 3]
    vectors = WordEmbedder().embed([each.text for each in memories])
    [theme] = Themes(memories, vectors @ vectors.T, clock).weightiest(memories[:1], 1)
    assert [each.text for each in theme] == [late, slept, late, slept]
