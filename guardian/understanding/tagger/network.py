"""Tags each word: small adapters retune the embedder for the task, and a recurrent head reads its states."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import numpy as np

from guardian.models.types import Embedder, Floats
from guardian.understanding.tagger.words import Shape, Word

_STATE = 384
_ADAPTED = {
    f"encoder.layer.{layer}.{part}": widths
    for layer in range(2, 12)
    for part, widths in {
        "attention.self.query": (_STATE, _STATE),
        "attention.self.value": (_STATE, _STATE),
        "output.dense": (4 * _STATE, _STATE),
    }.items()
}
_LAYERS = [3, 8, 12]
_MARKS = len(get_args(Shape)) + 5

Chances = dict[str, Floats]
"""For each kind of tag, a row for each word."""


@dataclass(frozen=True)
class Networks:
    """Members that were fitted apart. They disagree on what is unlike the examples, which is how doubt shows."""

    tags: Mapping[str, Sequence[str]]
    folder: Path
    members: int = 2
    width: int = 192
    """Of the head."""
    rank: int = 16
    """Of the adapters."""

    def chances_of(self, words: Sequence[Word], embedder: Embedder) -> Chances:
        import torch

        with torch.no_grad():
            votes = [self.logits_of(network, [words], embedder) for network in self._shipped]
            return {kind: torch.cat([each[kind] for each in votes]).softmax(-1).mean(0).numpy() for kind in self.tags}

    def new(self) -> Any:
        from torch import nn

        def adapter(given: int, made: int) -> Any:
            down, up = nn.Linear(given, self.rank, bias=False), nn.Linear(self.rank, made, bias=False)
            nn.init.zeros_(up.weight)  # So that fitting starts from the embedder as it is.
            return nn.Sequential(down, up)

        return nn.ModuleDict(
            {
                "adapters": nn.ModuleList(adapter(*widths) for widths in _ADAPTED.values()),
                "states": nn.Sequential(
                    nn.Dropout(0.15), nn.Linear(_STATE * len(_LAYERS), self.width), nn.LayerNorm(self.width)
                ),
                "marks": nn.Linear(_MARKS, self.width),
                "context": nn.LSTM(self.width, self.width // 2, batch_first=True, bidirectional=True),
                "dropout": nn.Dropout(0.15),
                "tags": nn.Linear(2 * self.width, sum(map(len, self.tags.values()))),
            }
        )

    def logits_of(self, network: Any, sentences: Sequence[Sequence[Word]], embedder: Embedder) -> dict[str, Any]:
        """For sentences with the same number of words."""
        import torch

        texts, places = zip(*map(_for_embedder, sentences), strict=True)
        tokens = embedder.tokens(texts, dict(zip(_ADAPTED, network["adapters"], strict=True)))
        piece_start, piece_end = tokens.spans[:, None].unbind(-1)
        word_start, word_end = torch.tensor(places)[:, :, None].unbind(-1)
        overlap = ((piece_start < word_end) & (piece_end > word_start)).float()
        pieces = torch.cat([tokens.states[layer] for layer in _LAYERS], dim=-1)
        states = overlap / overlap.sum(-1, keepdim=True).clamp(min=1) @ pieces
        begins_a_piece = (piece_start == word_start).any(-1, keepdim=True)
        marks = torch.cat([torch.tensor(list(map(_marks, sentences))), begins_a_piece], dim=-1).float()

        hidden = network["states"](states) + network["marks"](marks)
        context = network["context"](network["dropout"](hidden))[0]
        whole = context.amax(dim=1, keepdim=True).expand_as(context)
        logits = network["tags"](network["dropout"](torch.cat([hidden / 2 + context * 2, whole], dim=-1)))
        return dict(zip(self.tags, logits.split([len(each) for each in self.tags.values()], dim=-1), strict=True))

    def weights_of(self, member: int) -> Path:
        return self.folder / f"weights{member}.npz"

    def save(self, network: Any, member: int, fingerprint: str) -> None:
        """In eight bits a weight, with a scale for each row."""
        saved: dict[str, Any] = {"fingerprint": fingerprint}
        for name, tensor in network.state_dict().items():
            scale = np.abs(tensor.numpy()).max(axis=-1, keepdims=True) / 127
            saved[name], saved[f"{name}.scale"] = np.round(tensor.numpy() / scale).astype(np.int8), scale
        np.savez_compressed(self.weights_of(member), **saved)

    def load(self, member: int) -> Any:
        import torch

        network = self.new().eval()
        with np.load(self.weights_of(member)) as saved:
            network.load_state_dict(
                {name: torch.from_numpy(saved[name] * saved[f"{name}.scale"]) for name in network.state_dict()}
            )
        return network

    @cached_property
    def _shipped(self) -> list[Any]:
        return list(map(self.load, range(self.members)))


def _for_embedder(words: Sequence[Word]) -> tuple[str, list[tuple[int, int]]]:
    """The sentence in plain small letters, and where each word lies in it."""
    text, places, last_end = "", [], words[0].start
    for word in words:
        text += " " * (word.start > last_end)
        places.append((len(text), len(text := text + word.for_embedder)))
        last_end = word.end
    return text, places


def _marks(words: Sequence[Word]) -> list[list[bool]]:
    """What the embedder is not shown of each word."""
    return [
        [
            *(word.shape == shape for shape in get_args(Shape)),
            word.text[0].isupper(),
            word.text.isupper(),
            word.text.isdigit(),
            word.start == before.end,
        ]
        for word, before in zip(words, [words[0], *words], strict=False)
    ]
