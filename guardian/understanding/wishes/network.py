"""A small network that tags each word of a wish, from the embedder's states for that word and from its shape."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_args

import numpy as np

from guardian.models.types import Embedder, Floats
from guardian.understanding.wishes.tags import TAGS
from guardian.understanding.wishes.words import Shape, Word

WEIGHTS = Path(__file__).with_name("weights.npz")
MEMBERS = 3
"""Networks that were fitted apart. They disagree on what is unlike the examples, which is how doubt shows."""
_LAYERS = [3, 7, 12]
_STATES, _MARKS = 384 * len(_LAYERS), len(get_args(Shape)) + 5
_WIDTH = 128

Chances = dict[str, Floats]
"""For each kind of tag, a row for each word."""


def features_of(sentences: Sequence[Sequence[Word]], embedder: Embedder) -> list[Floats]:
    """A row for each word."""
    texts, places = zip(*map(_for_embedder, sentences), strict=True)
    rows = []
    for words, place, tokens in zip(sentences, places, embedder.tokens(texts), strict=True):
        starts, ends = np.array(tokens.spans).reshape(-1, 2).T
        overlap = (starts < place[:, 1:]) & (ends > place[:, :1])
        states = overlap / np.maximum(overlap.sum(axis=1, keepdims=True), 1) @ np.hstack(tokens.states[_LAYERS])
        marks = [
            [
                *(word.shape == shape for shape in get_args(Shape)),
                word.text[0].isupper(),
                word.text.isupper(),
                word.text.isdigit(),
                word.start == before.end,
                start in starts,
            ]
            for word, before, start in zip(words, [words[0], *words], place[:, 0], strict=False)
        ]
        rows.append(np.hstack([states, marks], dtype=np.float32))
    return rows


def _for_embedder(words: Sequence[Word]) -> tuple[str, Any]:
    """The sentence in plain small letters, and where each word lies in it."""
    text, places, last_end = "", [], words[0].start
    for word in words:
        text += " " * (word.start > last_end)
        places.append((len(text), len(text := text + word.for_embedder)))
        last_end = word.end
    return text, np.array(places)


def new_network() -> Any:
    from torch import nn

    return nn.ModuleDict(
        {
            "states": nn.Sequential(nn.Dropout(0.2), nn.Linear(_STATES, _WIDTH), nn.LayerNorm(_WIDTH)),
            "marks": nn.Linear(_MARKS, _WIDTH),
            "context": nn.ModuleList(nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True) for _ in "12"),
            "dropout": nn.Dropout(0.15),
            "tags": nn.Linear(2 * _WIDTH, sum(map(len, TAGS.values()))),
        }
    )


def logits_of(network: Any, features: Any) -> dict[str, Any]:
    """For a batch of sentences with the same number of words."""
    import torch

    hidden = network["states"](features[..., :_STATES]) + network["marks"](features[..., _STATES:])
    for layer in network["context"]:
        context = layer(network["dropout"](hidden))[0]
        hidden = hidden / 2 + context * 2
    whole = context.amax(dim=1, keepdim=True).expand_as(context)
    logits = network["tags"](network["dropout"](torch.cat([hidden, whole], dim=-1)))
    return dict(zip(TAGS, logits.split([len(each) for each in TAGS.values()], dim=-1), strict=True))


def chances_of(words: Sequence[Word], embedder: Embedder) -> Chances:
    import torch

    features = torch.from_numpy(features_of([words], embedder)[0])[None]
    with torch.inference_mode():
        votes = [logits_of(network, features) for network in _shipped()]
        return {kind: torch.cat([each[kind] for each in votes]).softmax(-1).mean(0).numpy() for kind in TAGS}


def save(networks: Sequence[Any], fingerprint: str) -> None:
    """In eight bits a weight, with a scale for each row."""
    saved: dict[str, Any] = {"fingerprint": fingerprint}
    for member, network in enumerate(networks):
        for name, tensor in network.state_dict().items():
            scale = np.abs(tensor.numpy()).max(axis=-1, keepdims=True) / 127
            saved[f"{member}.{name}"] = np.round(tensor.numpy() / scale).astype(np.int8)
            saved[f"{member}.{name}.scale"] = scale
    np.savez_compressed(WEIGHTS, **saved)


@cache
def _shipped() -> list[Any]:
    import torch

    networks = [new_network().eval() for _ in range(MEMBERS)]
    with np.load(WEIGHTS) as saved:
        for member, network in enumerate(networks):
            network.load_state_dict(
                {
                    name: torch.from_numpy(saved[f"{member}.{name}"] * saved[f"{member}.{name}.scale"])
                    for name in network.state_dict()
                }
            )
    return networks
