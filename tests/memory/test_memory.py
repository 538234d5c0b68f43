from dataclasses import replace
from datetime import UTC, datetime

import pytest

from connectors.errors import InputError, UnavailableError
from guardian.models.reranking import RERANKER
from guardian.store.memories import NewMemory
from policies.retrieval import in_first_person
from tests.support.fakes import WordReranker
from tests.support.notes import found, note
from tests.support.posts import settle


def test_a_memory_is_found_by_meaning_with_no_word_in_common(open_app, real_models):
    app = open_app(models=real_models)
    note(app, "Peanuts make my throat swell up.", "The bus was late again.", "We repainted the hallway.")
    assert found(app, "Which food allergies do I have?")[0] == "Peanuts make my throat swell up."


def test_of_two_equally_relevant_memories_the_recent_one_wins(app, now):
    note(app, "Home: Leeds flat")
    now.advance(days=60)
    note(app, "Home: flat, Leeds")
    assert found(app, "Leeds flat home") == ["Home: flat, Leeds", "Home: Leeds flat"]


def test_of_two_equally_relevant_memories_the_important_one_wins(app):
    note(app, "<fact:owns my bike is red>", "<tell the bike is red>")
    assert found(app, "bike") == ["my bike is red", "the bike is red"]


def test_searching_changes_nothing(app, now):
    [before] = note(app, "Garlic goes in during autumn.")
    now.advance(days=1)
    assert found(app, "garlic")
    assert app.memory.get(before.id) == before


@pytest.mark.parametrize("query", ['"', "garlic OR", "NEAR(a b)", "text: *", "' OR 1=1 --", "_", "🙂"])
def test_a_query_is_text_never_syntax(app, query):
    note(app, "Garlic goes in during autumn.")
    assert found(app, query) == ["Garlic goes in during autumn."]


def test_one_bad_note_stores_none_and_is_named(app):
    with pytest.raises(InputError, match="memory 2 is empty"):
        note(app, "Fine.", "  ")
    assert app.memory.newest(5) == []


def test_the_reranker_tells_an_answer_from_none_as_the_whole_model_would(real_models):
    from sentence_transformers import CrossEncoder

    question, texts = "What is my dog called?", ["My greyhound is called Biscuit.", "The kettle broke."]
    whole = CrossEncoder(str(real_models.downloads.folder_of(RERANKER))).predict([(question, each) for each in texts])
    ours = real_models.reranker.logits(question, texts)

    assert ours == pytest.approx(whole, abs=0.7)
    assert ours[0] > ours[1] + 5


def test_the_reranker_reads_only_what_is_wanted_and_only_a_few(app, open_app):
    reranker = WordReranker()
    app = open_app(models=replace(app.models, reranker=reranker))
    note(app, *(f"garlic row {number}" for number in range(60)))
    note(app, "Leeks, next to the garlic", speaker="Bo")

    [only] = app.retriever.search("garlic row", among=lambda memory: memory.speaker == "Bo")
    assert (only.fit, reranker.read) == (5, ["Bo: Leeks, next to the garlic"])
    fits = [each.fit for each in app.retriever.search("garlic row")]
    assert (fits[0], fits[-1]) == (5, None)


def test_search_goes_by_words_while_its_models_are_away(app, open_app, monkeypatch):
    def away(*_):
        raise UnavailableError(cause="No model.", fix="Connect.")

    app = open_app(models=replace(app.models, reranker=WordReranker()))
    note(app, "Garlic goes in during autumn.", "The bus was late.")
    monkeypatch.setattr(app.models.memories, "embed", away)
    monkeypatch.setattr(app.models.reranker, "logits", away)

    assert found(app, "garlic") == ["Garlic goes in during autumn."]


def test_an_answer_is_found_through_the_turn_that_asked_for_it(app):
    note(app, "Buses are late.", "Kettles break.", conversation="other")
    note(app, "Which greyhound name did you choose?", "Biscuit!", conversation="dogs")

    assert found(app, "greyhound name")[:2] == ["Which greyhound name did you choose?", "Biscuit!"]


def test_a_turn_that_fits_speaks_for_its_own_conversation_alone(app, open_app):
    reranker = WordReranker()
    app = open_app(models=replace(app.models, reranker=reranker))
    note(app, "Which greyhound?", "Biscuit!", conversation="dogs")
    note(app, "Kettles break.", conversation="other")

    def relevance():
        return {each.memory.text: each.parts.relevance for each in app.retriever.search("greyhound")}

    fitting = relevance()
    reranker.logits = lambda _, texts: WordReranker().logits("", texts)
    unfitting = relevance()

    assert fitting["Biscuit!"] > unfitting["Biscuit!"]
    assert fitting["Kettles break."] == unfitting["Kettles break."]


@pytest.mark.parametrize(
    ("query", "speaker", "reworded"),
    [
        ("Where is Jo’s job?", "Jo", "Where is my job?"),
        ("did jo march meet Joan?", "Jo March", "did I meet Joan?"),
        ("Who is there?", "(*)", "Who is there?"),
    ],
)
def test_a_speakers_name_becomes_the_first_person(query, speaker, reworded):
    assert in_first_person(query, [speaker]) == reworded


def test_only_the_named_speakers_words_are_matched_in_the_first_person(open_app, real_models):
    app = open_app(models=real_models)
    note(app, "My birthday is in May.")

    def meanings():
        return {each.memory.speaker: each.parts.meaning for each in app.retriever.search("When is Jo's birthday?")}

    alone = meanings()[None]
    note(app, "My birthday is in June.", speaker="Jo")

    assert meanings()[None] == pytest.approx(alone, abs=0.001)
    assert found(app, "When is Jo's birthday?")[0] == "My birthday is in June."


def test_what_all_the_nearest_memories_share_sets_none_apart(app):
    *alike, odd = note(app, *(f"garlic {number}" for number in range(30)), "garlic harvest")
    settle(app)
    likeness = app.index.compare(["garlic harvest"], 200)

    assert likeness[alike[0].id][0].meaning > 0.5
    assert (likeness[alike[0].id][0].distinction, likeness[odd.id][0].distinction) == pytest.approx((0, 1), abs=0.01)


def test_last_tuesday_is_the_users_own_tuesday(open_app):
    app = open_app(zone="Pacific/Auckland")  # 13 hours ahead. It is Monday 2 March.
    said = {"early on Tuesday": (23, 12), "on Wednesday, about last Tuesday": (24, 12), "on Monday": (23, 10)}
    app.memory.add([NewMemory("note", text, datetime(2026, 2, *when, tzinfo=UTC)) for text, when in said.items()])

    [only] = app.retriever.search("What did I say last Tuesday?")
    assert (only.memory.text, only.in_asked_period) == ("early on Tuesday", True)
    assert app.retriever.search("What did I say yesterday?") == []


def test_a_period_chooses_between_memories_on_one_subject(app, now):
    note(app, "The garlic is sprouting.")
    now.advance(days=60)
    note(app, "The garlic is tall.")

    assert found(app, "How was the garlic in March?") == ["The garlic is sprouting.", "The garlic is tall."]


def test_the_papers_equal_weights_let_what_is_recent_and_weighty_win(app, open_app, now):
    note(app, "Garlic goes in during autumn.")
    now.advance(days=30)
    note(app, "My sister got married on Sunday.")
    [first, _] = open_app(memory={"scoring": "paper"}).retriever.search("garlic")

    assert (first.memory.text, first.parts.total) == ("My sister got married on Sunday.", 2)
    assert found(app, "garlic")[0] == "Garlic goes in during autumn."


def test_a_word_too_common_to_score_everywhere_still_finds_the_newest(app, monkeypatch):
    monkeypatch.setattr("guardian.store.memory_search._ROWS_SCORED", 5)
    note(app, "tea and yam", *(f"tea {number}" for number in range(20)))
    settle(app)

    def by_words(query):
        return {each.memory.text for each in app.retriever.search(query) if each.parts.words}

    assert by_words("tea") == {f"tea {number}" for number in range(15, 20)}
    assert by_words("tea yam") == {"tea and yam"}
