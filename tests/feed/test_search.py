import pytest

from connectors.errors import InputError, UnavailableError
from tests.support.posts import receive, settle

OTHERS = (
    "Lentil soup for lunch.",
    "My compiler builds again.",
    "A barn owl over the marsh.",
    "Choir practice ran late.",
)


def embedded(app, *posts):
    ids = receive(app, *posts)
    app.store.work.add("brief")
    settle(app)
    return ids


def found(app, query):
    return [each.id for each in app.search_feed(query, 50).items]


def test_the_words_come_first_then_the_meaning_in_any_language_and_nothing_else(open_app, real_models):
    app = open_app(models=real_models, model={"backend": "none"})
    worded, german, *_ = embedded(
        app, "No rail strike will stop my picnic.", "Die Lokführer streiken wieder, kein Zug fährt.", *OTHERS
    )
    assert found(app, "rail strike") == [worded, german]
    for absent in ("volcanoes", "tax returns", "asdfgh", "@nobody@far.example", "?!"):
        assert found(app, absent) == [], absent


@pytest.mark.parametrize("limit", [1, 2, 3, 4])
def test_paging_repeats_and_skips_nothing_while_posts_arrive(app, limit):
    worded = embedded(app, "grey herons one", "grey herons two", *OTHERS)[:2]
    alike = embedded(app, "herons", "herons wading", "herons nesting")
    given, cursor = [], None
    while not given or cursor:
        page = app.search_feed("grey herons", limit, cursor)
        given, cursor = given + [each.id for each in page.items], page.next
        embedded(app, f"Soup number {len(given)}")
    assert (given[:2], sorted(given[2:])) == (worded[::-1], sorted(alike))


def test_a_search_embeds_no_post_and_goes_by_words_when_a_model_is_missing(app, monkeypatch):
    worded, alike = embedded(app, "grey herons", "herons")
    receive(app, "herons wading")
    assert found(app, "grey herons") == [worded, alike]
    assert "herons wading" not in app.models.posts.embedded

    def missing(pairs):
        raise UnavailableError(cause="Not downloaded.", fix="Go online.")

    monkeypatch.setattr(app.models.entailer, "logits", missing)
    assert found(app, "herons grey") == [worded]


@pytest.mark.parametrize("cursor", ["x", "m!", "mAAAA"])
def test_a_foreign_cursor_is_refused(app, cursor):
    with pytest.raises(InputError):
        app.search_feed("soup", 5, cursor)
