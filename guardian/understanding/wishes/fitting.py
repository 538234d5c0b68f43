"""Fits the tagger's weights to the examples: `python -m guardian.understanding.wishes.fitting [MEMBER…]`."""

import hashlib
import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch

from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder
from guardian.models.types import Embedder
from guardian.understanding.wishes.markup import drawn
from guardian.understanding.wishes.network import MEMBERS, logits_of, new_network, save
from guardian.understanding.wishes.tags import TAGS, Tagged
from guardian.understanding.wishes.words import Word, words_of

SENTENCES = 40_000
"""Drawn for each member, which sees each of them once."""
_BATCH, _RATE = 16, 2.5e-3
_UNTAGGED = -100
_STAKES = {"stance": 3.0, "clause": 0.3, "matter": 0.5}
"""What a wrong tag costs, if not 1. A sentence has few words with a stance, and a wrong one turns it round."""

Lesson = tuple[list[Word], list[list[int]]]
"""A sentence's words, and the right tags of each."""


def fingerprint(examples: Sequence[Tagged]) -> str:
    return hashlib.sha256(repr((POST_EMBEDDER, TAGS, examples)).encode()).hexdigest()[:16]


def _batches(examples: Sequence[Tagged], chance: random.Random) -> list[list[Lesson]]:
    """In each, the sentences have the same number of words and much the same length, so little is padding."""
    by_length = defaultdict[int, list[Lesson]](list)
    for example in examples:
        words = words_of(example.text)
        by_length[len(words)].append((words, [_right_tags(example, word) for word in words]))
    batches = []
    for group in by_length.values():
        group.sort(key=lambda lesson: lesson[0][-1].end * chance.uniform(0.9, 1.1))
        batches += [group[start : start + _BATCH] for start in range(0, len(group), _BATCH)]
    return chance.sample(batches, len(batches))


def _right_tags(example: Tagged, word: Word) -> list[int]:
    tags: dict[str, str] = {"matter": "other"}
    if example.is_for_the_feed:
        opened = next((start for start, end in example.clauses if start < word.end and word.start < end), None)
        clause = "outside" if opened is None else "opens" if word.start <= opened else "within"
        tags = {"matter": "feed", "role": "filler", "clause": clause}
        for slot in example.slots:
            if slot.start < word.end and word.start < slot.end:
                link = slot.link if word.start <= slot.start else "inside"
                tags |= {"role": slot.role, "stance": slot.stance, "force": slot.force, "link": link}
    return [known.index(tags[kind]) if kind in tags else _UNTAGGED for kind, known in TAGS.items()]


def fit(examples: Sequence[Tagged], embedder: Embedder, seed: int) -> Any:
    torch.manual_seed(seed)
    network, batches = new_network(), _batches(examples, random.Random(seed))
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _RATE, total_steps=len(batches), pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    for step, batch in enumerate(batches):
        sentences, tags = [words for words, _ in batch], torch.tensor([tags for _, tags in batch])
        losses = [
            torch.nn.functional.cross_entropy(logits.transpose(1, 2), tags[..., index], reduction="sum")
            * _STAKES.get(kind, 1)
            for index, (kind, logits) in enumerate(logits_of(network, sentences, embedder).items())
        ]
        loss: Any = torch.stack(losses).sum() / _BATCH
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimizer.step()
        schedule.step()
        print(f"Step {step + 1} of {len(batches)}: loss {loss.item():6.2f}", end="\r", file=sys.stderr)
    return network.eval()


if __name__ == "__main__":
    for member in map(int, sys.argv[1:] or range(MEMBERS)):
        own = drawn(SENTENCES, member)
        save(fit(own, SentenceEmbedder(POST_EMBEDDER), member), member, fingerprint(own))
