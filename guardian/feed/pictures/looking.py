"""Looks at the pictures that wait, a few at a time. What is kept of one is a vector and any words that it holds."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from connectors.mastodon.pictures import PictureError, fetch_picture, origin_among
from connectors.text import printable
from guardian.clock import Clock
from guardian.feed.pictures.decoding import pixels_of
from guardian.feed.pictures.judging import PictureJudge
from guardian.feed.pictures.phrases import Phrases
from guardian.limits import MAX_PICTURE_WORDS_LENGTH
from guardian.models.types import Eyes, Floats, Pixels
from guardian.store import Store
from guardian.store.work import Task

AT_ONCE, _EMBEDDED_TOGETHER = 8, 4
_MAY_HOLD_WORDS = -0.02
_STEP_SECONDS = 6


class Looker:
    def __init__(self, store: Store, eyes: Eyes, origins: Callable[[], Sequence[str]], clock: Clock) -> None:
        self._store, self._rows, self._eyes, self._origins, self._clock = store, store.pictures, eyes, origins, clock
        self._phrases = Phrases(store.pictures, eyes.embedder)
        self.judge = PictureJudge(store, eyes.embedder, self._phrases)
        self._fetched: dict[str, bytes] = {}
        self._vectors: dict[str, Floats] = {}

    def step(self, tasks: Sequence[Task], is_wanted_elsewhere: Callable[[], bool] = lambda: False) -> Sequence[Task]:
        """For the worker. It stops between two pictures when the processor is wanted elsewhere."""
        origins = self._origins()
        due = self._rows.due(self._clock.now() - timedelta(days=1), AT_ONCE) if origins else []
        fetched = self._fetched = {url: self._fetched[url] for url in due if url in self._fetched}
        self._vectors = {url: self._vectors[url] for url in fetched if url in self._vectors}
        known = {url: seen for url in due if (seen := self._seen_before(url))}
        fetched |= self._fetch([url for url in due if url not in fetched and url not in known], origins)
        began = time.monotonic()
        try:
            for url, picture, vector in self._embedded(fetched):
                known[url] = vector, self._words_in(picture, vector)
                del fetched[url]
                if is_wanted_elsewhere() or time.monotonic() - began > _STEP_SECONDS:
                    break
        finally:
            self._save(known)
        if self.judge.score() or due:
            self._store.verdicts_changed()
        return [] if due else tasks

    def _seen_before(self, url: str) -> tuple[Floats, str] | None:
        """In another post, such as the one that this quotes."""
        seen = self._rows.seen_at(url)
        return (seen.vector, self._store.posts.words_in(seen.post_id).get(url, "")) if seen else None

    def _fetch(self, urls: Sequence[str], origins: Sequence[str]) -> dict[str, bytes]:
        with ThreadPoolExecutor(AT_ONCE, thread_name_prefix="guardian-picture") as pool:
            answers = {url: pool.submit(fetch_picture, url, origins) for url in urls}
        fetched, silent = {}, []
        for url, answer in answers.items():
            try:
                fetched[url] = answer.result()
            except PictureError as error:
                self._rows.note_fault(url, error.fault)
                silent += [origin_among(url, origins)] * (error.fault == "unreachable")
        for origin in origins:
            if silent.count(origin) > AT_ONCE // 2 and not any(origin_among(url, [origin]) for url in fetched):
                self._rows.put_off(origin)
        return fetched

    def _embedded(self, fetched: dict[str, bytes]) -> Iterator[tuple[str, Pixels, Floats]]:
        """A few together, which is quicker. The vectors wait here if the step ends before their turn."""
        urls, vectors = list(fetched), self._vectors
        for start in range(0, len(urls), _EMBEDDED_TOGETHER):
            pictures = {}
            for url in urls[start : start + _EMBEDDED_TOGETHER]:
                try:
                    pictures[url] = pixels_of(fetched[url])
                except PictureError as error:
                    self._rows.note_fault(url, error.fault)
                    del fetched[url]
            if new := [url for url in pictures if url not in vectors]:
                vectors |= zip(new, self._eyes.embedder.embed_pictures([pictures[url] for url in new]), strict=True)
            yield from ((url, picture, vectors[url]) for url, picture in pictures.items())

    def _words_in(self, picture: Pixels, vector: Floats) -> str:
        if self._phrases.wordiness(vector) < _MAY_HOLD_WORDS:
            return ""
        words = " ".join(printable(" ".join(self._eyes.reader.lines_in(picture))).split())
        return words[:MAX_PICTURE_WORDS_LENGTH] if sum(map(str.isalpha, words)) > 1 else ""

    def _save(self, seen: dict[str, tuple[Floats, str]]) -> None:
        store = self._store
        if not seen:
            return
        with store.db.transaction():
            for url, (vector, words) in seen.items():
                for post_id in self._rows.note_seen(url, vector):
                    if words:
                        # Its verdicts stand until it is judged again, but a strict value must wait for that.
                        lenient = [each.id for each in store.values.all() if not each.reading.strict]
                        store.posts.add_words(post_id, url, words, keep_scores_of=lenient)
            if any(words for _, words in seen.values()):
                store.judge_again()
