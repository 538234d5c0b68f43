from guardian.mind.retrieval import matches_among
from tests.support.notes import note
from tests.support.posts import settle

TOLD = ("Thanks!", "Adopted a tabby kitten called Miso.", "The boiler broke again.", "My flight to Tokyo is booked.")


def test_a_search_finds_what_has_the_word_or_the_meaning_and_else_nothing(open_app, real_models):
    app = open_app(models=real_models, model={"backend": "none"})
    note(app, *TOLD)
    settle(app)

    def found(query):
        return [each.memory.text for each in matches_among(app.retriever.search(query))]

    assert [found(query) for query in ("xylophone", "helicopter", "qwzx")] == [[], [], []]
    assert [found(query) for query in ("thanks", "cat", "boiler", "Japan")] == [[each] for each in TOLD]
