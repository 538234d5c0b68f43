"""Keeps the stored scores level with the posts, the values and the corrections."""

import json
from collections.abc import Sequence
from datetime import timedelta

from guardian.clock import Clock
from guardian.feed.judge import head
from guardian.feed.judge.window import PassageVectors, Window
from guardian.models.types import Embedder, Entailer
from guardian.store import Store
from guardian.store.posts import text_hash
from guardian.store.scores import StoredScore
from guardian.store.work import Task
from policies.values import Reading


def judged_as(reading: Reading) -> str:
    """Changes only when the stored scores no longer answer this reading."""
    return text_hash(json.dumps([reading.subject, reading.kind, reading.exceptions]))[:12]


class Judge:
    def __init__(
        self, store: Store, embedder: Embedder, entailer: Entailer, vectors: PassageVectors, clock: Clock
    ) -> None:
        self._store, self._embedder, self._entailer, self._vectors, self._clock = (
            store,
            embedder,
            entailer,
            vectors,
            clock,
        )

    def _window(self) -> Window:
        since = self._clock.now() - timedelta(days=2)
        return Window.over(self._store.posts.latest_arrivals(at_least=1000, since=since, at_most=5000))

    def score(self, tasks: Sequence[Task]) -> Sequence[Task]:
        window = self._window()
        if self._vectors.load(window, 256) is None:
            return []
        for task in tasks:
            self._save(str(task.subject), window, ask=0)
            self._store.work.add("refine", [task.subject])
        return tasks

    def refine(self, tasks: Sequence[Task]) -> Sequence[Task]:
        return [task for task in tasks if not self._save(str(task.subject), self._window(), ask=16)]

    def _save(self, value_id: str, window: Window, ask: int) -> int:
        value, vectors = self._store.values.get(value_id), self._vectors.load(window)
        if value is None or not value.reading.subject or vectors is None or not window.texts:
            return 0
        claim = f"This text is about {value.reading.subject}."
        known = self._store.scores.entailments(claim, window.hashes)
        rows = [row for row, key in enumerate(window.hashes) if key not in known][:ask]
        if rows:
            logits = self._entailer.logits([(window.texts[row], claim) for row in rows])
            known |= {window.hashes[row]: float(logit) for row, logit in zip(rows, logits, strict=True)}
            self._store.scores.save_entailments(claim, known)
        answers = {row: known[key] for row, key in enumerate(window.hashes) if key in known}
        found = head.estimate(vectors, vectors @ self._embedder.embed([value.reading.subject])[0], answers, {})
        scores = {}
        for text, places in window.rows_of.items():
            best = max(places, key=lambda place: found.match[places[place]], default=0)
            match = round(float(found.match[places[best]]), 2) if places else 0.0
            stage = "entailment" if places.get(best) in answers else "embedding"
            scores[text] = StoredScore(judged_as(value.reading), match, stage, best, None, None)
        self._store.scores.save(value_id, scores)
        return len(rows)
