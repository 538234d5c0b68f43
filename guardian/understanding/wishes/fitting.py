"""Fits weights.npz to the examples, which takes some minutes: `python -m guardian.understanding.wishes.fitting`."""

import hashlib
import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder
from guardian.models.types import Embedder
from guardian.understanding.wishes.markup import drawn
from guardian.understanding.wishes.network import MEMBERS, features_of, logits_of, new_network, save
from guardian.understanding.wishes.tags import TAGS, Tagged
from guardian.understanding.wishes.words import Word, words_of

SENTENCES = 32_000
_EPOCHS, _BATCH, _RATE = 8, 32, 4e-3
_BLANKED = 0.03
"""The share of words that are hidden at each step, so that a word's place counts as well as its meaning."""
_UNTAGGED = -100
_STAKES = {"stance": 3.0, "clause": 0.3, "matter": 0.5}
"""What a wrong tag costs, if not 1. A sentence has few words with a stance, and a wrong one turns it round."""

Lessons = list[tuple[Any, Any]]
"""For each length of sentence, the features and the right tags of all that are so long."""


def fingerprint(examples: Sequence[Tagged]) -> str:
    return hashlib.sha256(repr((POST_EMBEDDER, TAGS, examples)).encode()).hexdigest()[:16]


def lessons_from(examples: Sequence[Tagged], embedder: Embedder) -> Lessons:
    by_length = defaultdict(list)
    for example in examples:
        words = words_of(example.text)
        by_length[len(words)].append((words, [_right_tags(example, word) for word in words]))
    lessons = []
    for group in by_length.values():
        group.sort(key=lambda each: each[0][-1].end)
        parts = (group[start : start + _BATCH] for start in range(0, len(group), _BATCH))
        features = [np.array(features_of([words for words, _ in part], embedder), dtype=np.float16) for part in parts]
        lessons.append((torch.from_numpy(np.concatenate(features)), torch.tensor([tags for _, tags in group])))
    return lessons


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


def fit(lessons: Lessons, seed: int) -> Any:
    torch.manual_seed(seed)
    network = new_network()
    steps = []
    for epoch in range(_EPOCHS):
        batches = [(each, rows) for each in lessons for rows in torch.randperm(len(each[0])).split(_BATCH)]
        steps += random.Random(f"{seed} {epoch}").sample(batches, len(batches))
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=len(steps), pct_start=0.1)
    for (features, tags), rows in steps:
        seen = features[rows].float() * (torch.rand(len(rows), features.shape[1], 1) > _BLANKED)
        losses = [
            torch.nn.functional.cross_entropy(logits.transpose(1, 2), tags[rows, :, index], reduction="sum")
            * _STAKES.get(kind, 1)
            for index, (kind, logits) in enumerate(logits_of(network, seen).items())
        ]
        optimizer.zero_grad()
        (sum(losses) / _BATCH).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimizer.step()
        schedule.step()
    return network.eval()


if __name__ == "__main__":
    all_drawn = list(drawn(SENTENCES))
    taught = lessons_from(all_drawn, SentenceEmbedder(POST_EMBEDDER))
    save([fit(taught, seed) for seed in range(MEMBERS)], fingerprint(all_drawn))
