"""Runs a real Guardian on a folder of its own, with posts put straight into its record."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import httpx

from connectors.mastodon.signin import Account
from connectors.post import Entry, Post
from guardian.app import Guardian
from guardian.clock import Clock
from guardian.demo import DEMO_ACCOUNT
from guardian.home import Home
from guardian.models.backends import Capabilities
from guardian.models.backends.ollama import OllamaBackend
from guardian.models.downloads import Downloads
from guardian.models.kit import ModelKit
from guardian.models.prompting import Message
from guardian.settings import ModelSettings, Settings
from guardian.store import Store

READER = Account("https://home.example", id="reader", acct="reader", access_token="")


class SimulatedTime:
    def __init__(self) -> None:
        self.moment = datetime.now(UTC)

    def __call__(self) -> datetime:
        return self.moment


class SameReplies:
    """Ollama, asked each prompt once. Runs then differ only where their prompts do."""

    def __init__(self, name: str) -> None:
        self._ollama = OllamaBackend(ModelSettings(backend="ollama", name=name), Downloads())
        self.name, self.prepare, self._replies = name, self._ollama.prepare, dict[object, list[str]]()

    @property
    def capabilities(self) -> Capabilities:
        return self._ollama.capabilities

    def complete(self, messages: Sequence[Message], **options: Any) -> Generator[str, None, bool]:
        key = *messages, *options.items()
        if key in self._replies:
            yield from self._replies[key]
            return True
        pieces = self._replies[key] = []
        with closing(self._ollama.complete(messages, **options)) as reply:
            while True:
                try:
                    pieces.append(next(reply))
                except StopIteration as end:
                    return end.value
                yield pieces[-1]


def open_guardian(folder: Path, models: ModelKit, model: str, now: SimulatedTime) -> Guardian:
    """With a model of the local Ollama."""
    settings = Settings(timezone="UTC", model={"backend": "ollama", "name": model})
    return Guardian(Home(folder), settings, models, Clock(settings.timezone, now))


def reply_to(app: Guardian, message: str) -> str:
    return list(app.talk(message))[-1].reply.text


def read_tasks(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@contextmanager
def guardian_with(texts: Sequence[str], models: ModelKit) -> Iterator[tuple[Guardian, list[str]]]:
    """Yields it with the id of each text's post."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(model={"backend": "none"})
        app = Guardian(Home(Path(folder)), settings, models, Clock(settings.timezone))
        posts = _save(texts, app.store, READER)
        ids = {each.post.status_id: each.id for each in app.store.posts.newest(len(posts))}
        yield app, [ids[post.status_id] for post in posts]


def settle(app: Guardian) -> None:
    while app.worker.step():
        if app.worker.problems:
            raise SystemExit(app.worker.problems[0])


@dataclass
class Served:
    api: httpx.Client
    pid: int
    peak_bytes: int = 0
    """Resident, and known once the server has stopped."""


@contextmanager
def serving(texts: Sequence[str] = (), **settings: str) -> Iterator[Served]:
    """The demo, in a process of its own. Keywords are settings, such as `model__backend`."""
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder), demo=True)
        headers = {"Authorization": f"Bearer {home.api_token()}"}
        _save(texts, store := Store(home.data), DEMO_ACCOUNT)
        store.db.set_state("demo_values", "given")  # Each benchmark states its own.
        command = [Path(sys.executable).with_name("guardian"), "serve", "--demo", "--port", "0", "--no-browser"]
        env = os.environ | {f"GUARDIAN_{name.upper()}": value for name, value in (settings | {"home": folder}).items()}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = re.search(r"http://[\d.:]+\d", server.stdout.readline())[0]
                with httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=None, trust_env=False) as api:
                    yield (served := Served(api, server.pid))
            finally:
                server.kill()
            served.peak_bytes = os.wait4(server.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _save(texts: Sequence[str], store: Store, account: Account) -> list[Post]:
    posts = [Post(f"p{number}", f"user{number}", str(number), body=text) for number, text in enumerate(texts)]
    store.posts.save([Entry(post.status_id, post) for post in posts], account, datetime.now(UTC))
    return posts
