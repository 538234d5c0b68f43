"""Fits a network's weights to tagged sentences."""

import hashlib
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from guardian.models.embeddings import POST_EMBEDDER
from guardian.models.loading import fastest_precision
from guardian.models.types import Embedder
from guardian.understanding.tagger.network import Networks
from guardian.understanding.tagger.words import Word

_BATCH, _RATE = 16, 2.5e-3
_UNTAGGED = -100

TaggedSentence = tuple[list[Word], list[dict[str, str]]]
"""A sentence's words, and the right tags of each. A kind of tag that is left out costs nothing."""


def fingerprint(networks: Networks, examples: Sequence[object]) -> str:
    return hashlib.sha256(repr((POST_EMBEDDER, networks.tags, examples)).encode()).hexdigest()[:16]


def fit(
    networks: Networks,
    lessons: Iterable[TaggedSentence],
    stakes: Mapping[str, float],
    embedder: Embedder,
    seed: int,
    fitted: Any = None,
) -> Any:
    """`stakes` says what a wrong tag of each kind costs, if not 1. From a `fitted` network it goes on more gently."""
    torch.manual_seed(seed)
    network, rate = (fitted.train(), _RATE / 2) if fitted else (networks.new(), _RATE)
    batches = _batches(lessons, random.Random(seed))
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rate, total_steps=len(batches), pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    for step, batch in enumerate(batches):
        # On sentences this short, the fused attention takes nearly as long as all the rest.
        with torch.autocast("cpu", enabled=fastest_precision() is torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            found = networks.logits_of(network, [words for words, _ in batch], embedder)
        losses = [
            _loss(logits.float(), [tags for _, tags in batch], kind, networks.tags[kind]) * stakes.get(kind, 1)
            for kind, logits in found.items()
        ]
        loss: Any = torch.stack(losses).sum() / _BATCH
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimizer.step()
        schedule.step()
        print(f"Step {step + 1} of {len(batches)}: loss {loss.item():6.2f}", end="\r", file=sys.stderr)
    return network.eval()


def _loss(logits: Any, sentences: Sequence[list[dict[str, str]]], kind: str, known: Sequence[str]) -> Any:
    right = [[known.index(tags[kind]) if kind in tags else _UNTAGGED for tags in each] for each in sentences]
    return torch.nn.functional.cross_entropy(logits.transpose(1, 2), torch.tensor(right), reduction="sum")


def _batches(lessons: Iterable[TaggedSentence], chance: random.Random) -> list[list[TaggedSentence]]:
    """In each, the sentences have the same number of words and much the same length, so little is padding."""
    by_length = defaultdict[int, list[TaggedSentence]](list)
    for lesson in lessons:
        by_length[len(lesson[0])].append(lesson)
    batches = []
    for group in by_length.values():
        group.sort(key=lambda lesson: lesson[0][-1].end * chance.uniform(0.9, 1.1))
        batches += [group[start : start + _BATCH] for start in range(0, len(group), _BATCH)]
    return chance.sample(batches, len(batches))
