"""Whether a text supports a claim, by a zero-shot entailment model."""

from collections.abc import Iterator, Sequence

import numpy as np

from guardian.models.downloads import Downloads
from guardian.models.loading import DEVICE, LazyModel, fastest_precision
from guardian.models.types import Entailments, Floats

ENTAILER = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
_MAX_TOKENS = 384
_BATCH_TOKENS = 640
_LIKE_LENGTH = 0.7
_SENTENCE_TOKENS = 96
# The last layers keep little but the answer to a claim.
_PAIR_DEPTH, _SENTENCE_DEPTH = 9, 10


class ZeroShotEntailer:
    def __init__(self, name: str, downloads: Downloads | None = None) -> None:
        self.name = name
        self._network = LazyModel(name, (downloads or Downloads()).folder_of, _Network)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return self.read(pairs).logits

    def read(self, pairs: Sequence[tuple[str, str]]) -> Entailments:
        with self._network.use() as network:
            return network.read([network.tokens(_MAX_TOKENS, *pair) for pair in pairs], _PAIR_DEPTH)

    def states(self, sentences: Sequence[str]) -> Floats:
        """How the model reads each sentence, with no claim beside it: the mean state of its tokens."""
        with self._network.use() as network:
            return network.read([network.tokens(_SENTENCE_TOKENS, each) for each in sentences], _SENTENCE_DEPTH).states


class _Network:
    def __init__(self, folder: str) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
        self._marks = set(self._tokenizer.all_special_ids)
        self._model = AutoModelForSequenceClassification.from_pretrained(folder, dtype="auto").eval()
        # The word table is over half of the weights. Left as it is stored, only the rows in use take memory.
        self._words = self._model.get_input_embeddings()
        self._model.set_input_embeddings(None)
        self._model.to(DEVICE, fastest_precision())

    def tokens(self, limit: int, *texts: str) -> list[int]:
        """A post that spells out [SEP] must not be able to write its own claim, and this tokenizer would let it."""
        cut = self._tokenizer(*texts, truncation=True, max_length=limit, return_special_tokens_mask=True)
        return [
            self._tokenizer.unk_token_id if token in self._marks and not is_added else token
            for token, is_added in zip(cut.input_ids, cut.special_tokens_mask, strict=True)
        ]

    def read(self, tokens: Sequence[list[int]], depth: int) -> Entailments:
        import torch

        logits = np.zeros(len(tokens), dtype=np.float32)
        states = np.zeros((len(tokens), self._model.config.hidden_size), dtype=np.float32)
        for batch in _batches(list(map(len, tokens))):
            padded = self._tokenizer.pad({"input_ids": [tokens[index] for index in batch]}, return_tensors="pt")
            with torch.inference_mode():
                words, mask = self._words(padded.input_ids).to(self._model.dtype), padded.attention_mask
                found = self._model(inputs_embeds=words, attention_mask=mask, output_hidden_states=True)
                entailed, not_entailed = found.logits.float().T
                logits[batch] = (entailed - not_entailed).numpy()
                summed = (found.hidden_states[depth].float() * mask[..., None]).sum(dim=1)
                states[batch] = (summed / mask.sum(dim=1, keepdim=True)).numpy()
        return Entailments(logits, states)


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Pairs of nearly the same length go together, so little is spent on padding."""
    waiting = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    while waiting:
        longest = lengths[waiting[0]]
        batch = [index for index in waiting[: _BATCH_TOKENS // longest] if lengths[index] >= _LIKE_LENGTH * longest]
        waiting = waiting[len(batch) :]
        yield batch
