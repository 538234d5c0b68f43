"""Quick stand-ins for the models and for Mastodon, for benchmarks of the record. SQLite and LanceDB stay real."""

import random
import re
import zlib
from collections.abc import Generator, Sequence
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np

from connectors.mastodon.signin import Account
from connectors.mastodon.timeline import PAGE_SIZE, Page
from connectors.post import Entry, Post
from guardian.app import Guardian
from guardian.clock import Clock
from guardian.companion import listening
from guardian.home import Home
from guardian.models.backends import Capabilities
from guardian.models.kit import ModelKit
from guardian.models.prompting import Message
from guardian.settings import Settings
from policies.meaning import Clause
from policies.values import Reading, Value

SUBJECTS = ["football", "birdwatching", "cooking", "travel", "music", "gardening", "films", "cycling", "books", "code"]
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_WORDS = ["".join(random.Random(rank).choices(_SYLLABLES, k=3)) for rank in range(20_000)]
_ZIPF = list(accumulate(1 / (rank + 1) for rank in range(len(_WORDS))))
_READER = Account("https://home.example", id="reader", acct="reader", access_token="")


def made_up(seed: object, length: int) -> str:
    """A subject, then invented words with the frequencies of a language."""
    chance = random.Random(str(seed))
    return " ".join([chance.choice(SUBJECTS), *chance.choices(_WORDS, cum_weights=_ZIPF, k=length)])


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}", text.lower())) - {"this", "text", "about", "query", "passage", "post"}


@cache
def _vector(word: str) -> np.ndarray:
    weight = 4 if word in SUBJECTS else 1
    return weight * np.random.default_rng(zlib.crc32(word.encode())).standard_normal(384, dtype=np.float32)


class _Embedder:
    def __init__(self, name: str) -> None:
        self.name = name

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        rows = np.array([sum(map(_vector, _words(text) or {text})) for text in texts]).reshape(-1, 384)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


class _Entailer:
    name = "shared-words"

    def logits(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        return np.array([6 if _words(text) & _words(claim) else -8 for text, claim in pairs], dtype=np.float32)


class _Parrot:
    """Says the prompt's last listed note back, which passes Guardian's checks of what it writes."""

    name, capabilities = "parrot", Capabilities()

    def prepare(self) -> None:
        return None

    def complete(self, messages: Sequence[Message], **_: object) -> Generator[str, None, bool]:
        notes = re.findall(r"^- .*?I enjoy ([a-z ]+)", messages[-1].content, re.MULTILINE)
        yield f"You enjoy {notes[-1].strip()}." if notes else "Thanks for telling me."
        return True


class Timeline:
    """A home timeline of `published` posts, each a function of its number."""

    def __init__(self, published: int = 0) -> None:
        self.published = published

    def page(self, kind: str, key: str, before: str | None) -> Page:
        top = int(before) - 1 if before else self.published
        entries = [Entry(str(number), _post(number)) for number in range(top, max(top - PAGE_SIZE, 0), -1)]
        return Page(entries, entries[-1].id if entries else None)

    def lookup(self, status_ids: Sequence[str]) -> list[Post]:
        return [_post(int(each)) for each in status_ids]


@lru_cache(maxsize=4096)
def _post(number: int) -> Post:
    body, author = made_up(number, 24), f"user{number % 300}@far.example"
    return Post(str(number), author, author, url=f"https://far.example/{number}", html=f"<p>{body}</p>", body=body)


def open_guardian(home: Home, settings: Settings, clock: Clock, timeline: Timeline) -> Guardian:
    """Signed in to the timeline, with a value that folds and one that raises."""
    listening.read_message = lambda text, _: [Clause("tell", 0, len(text))]  # The tagger needs the real embedder.
    kit = ModelKit(_Embedder("post-words"), _Embedder("memory-words"), _Entailer(), chat=_Parrot())
    app = Guardian(home, settings, kit, clock)
    app.accounts.current, app.accounts.timelines, app.accounts.api = lambda: _READER, lambda: timeline, lambda: None
    if not app.store.sources.all():
        app.store.sources.start_over()
    app.values.save(Value("", "No football", Reading("fold", "football")))
    app.values.save(Value("", "More birdwatching", Reading("raise", "birdwatching")))
    return app
