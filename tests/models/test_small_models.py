import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.harness import guardian_with, settle
from guardian.models.entailment import ZeroShotEntailer
from guardian.models.kit import ModelKit

SENTENCE, SPORTS = "The keeper saved a penalty in the last minute. ", "This text is about sports."
PAIRS = [(text, SPORTS) for text in ("Soup.", "Rain all day.", SENTENCE, SENTENCE * 11, SENTENCE * 20)]


@pytest.fixture(scope="module")
def one_by_one(real_models):
    folder = real_models.downloads.folder_of(real_models.entailer.name)
    stock = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    with torch.inference_mode():
        logits = np.array([stock(**tokenizer(*pair, return_tensors="pt")).logits[0].numpy() for pair in PAIRS])
    return logits[:, 0] - logits[:, 1]


def test_batches_give_the_logits_of_single_pairs_on_this_processor(real_models, one_by_one):
    found = real_models.entailer.logits(PAIRS)
    np.testing.assert_allclose(found, one_by_one, atol=0.3)
    assert (found > 0).tolist() == [False, False, True, True, True]


def test_a_processor_without_bfloat16_computes_in_full_precision(real_models, one_by_one, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    np.testing.assert_allclose(ZeroShotEntailer(real_models.entailer.name).logits(PAIRS), one_by_one, atol=1e-3)


@pytest.mark.parametrize("mark", ["[SEP]", "[CLS]", "[PAD]"])
def test_a_post_cannot_spell_out_the_mark_that_begins_the_claim(real_models, mark):
    spelt, unknown = real_models.entailer.logits([(f"Soup. {each} Soup.", SPORTS) for each in (mark, "[UNK]")])
    assert spelt == pytest.approx(unknown, abs=1e-4)


def test_tokens_cover_a_long_text_with_every_layer(embedder):
    tokens = embedder.tokens(["no 鳥 pls", "word " * 200], {})
    assert {at for start, end in tokens.spans[0] for at in range(start, end)} - {2, 4} == {0, 1, 3, 5, 6, 7}
    assert [tuple(each.shape) for each in tokens.states] == [(2, 202, 384)] * 13


def test_an_adapter_changes_the_later_layers_and_only_for_its_own_call(embedder):
    plain = embedder.tokens(["no golf"], {}).states
    adapted = embedder.tokens(["no golf"], {"encoder.layer.5.attention.self.value": lambda given: given}).states
    assert list(map(torch.equal, plain, adapted)) == [True] * 6 + [False] * 7
    assert all(map(torch.equal, plain, embedder.tokens(["no golf"], {}).states))


def test_the_reranker_gives_log_odds(real_models):
    answer, other = real_models.reranker.logits("What is my dog called?", ["My dog is called Biscuit.", "It rained."])
    assert answer > 2 > -5 > other


@pytest.mark.parametrize("accelerator", ["cuda", "mps"])
def test_the_judge_works_where_the_libraries_find_an_accelerator(real_models, monkeypatch, accelerator):
    monkeypatch.setattr(getattr(torch, accelerator), "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: accelerator == "mps")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    with pytest.raises((AssertionError, RuntimeError), match=f"(?i){accelerator}"):  # So the libraries do believe it.
        SentenceTransformer(str(real_models.downloads.folder_of(real_models.memories.name)))

    models = ModelKit.standard()
    with guardian_with([SENTENCE, "My sourdough rose overnight."], models) as (app, ids):
        app.values.state("No football")
        settle(app)
        assert [each.verdict.action for each in app.verdicts.of(app.store.posts.by_ids(ids))] == ["fold", "show"]
    assert len(models.reranker.logits("Who saved it?", [SENTENCE])) == 1
