"""Looks at each part that can stop Guardian, and says how to mend it. It mends and downloads nothing."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from connectors.errors import GuardianError
from connectors.mastodon.signin import account_for
from guardian.addresses import ollama_host
from guardian.app import Guardian
from guardian.clock import Clock
from guardian.home import Home
from guardian.models.choice import choose_model
from guardian.models.downloads import on_disk
from guardian.models.embeddings import MEMORY_EMBEDDER, POST_EMBEDDER
from guardian.models.entailment import ENTAILER
from guardian.models.gguf_files import gguf_on_disk
from guardian.models.kit import ModelKit
from guardian.models.ollama_catalog import DEFAULT_MODEL, installed_as, is_remote
from guardian.models.reranking import RERANKER
from guardian.models.vision import PICTURE_EMBEDDER, PICTURE_EMBEDDER_SIZE
from guardian.settings import Preferences, Settings, load_settings
from guardian.worker import describe_failure

State = Literal["ok", "warning", "failed"]
Finding = tuple[State, str]
_LITTLE_ROOM, _NO_ROOM = 10**9, 50 * 10**6
_LATE = timedelta(minutes=15)


@dataclass(frozen=True)
class Check:
    name: str
    state: State
    detail: str
    """What was found and, unless all is well, the fix."""


@dataclass(frozen=True)
class Report:
    ok: bool
    """No check failed. A warning is something that Guardian can work without."""
    checks: list[Check]


def examine(home: Home, running: Guardian | None = None) -> Report:
    """With settings that cannot be read, it goes on with the defaults."""
    settings, app = Settings.model_construct(**dict(Preferences(timezone="UTC"))), running

    def read_settings() -> Finding:
        nonlocal settings
        settings = load_settings(home)
        return "ok", f"{home.config} can be read." if home.config.exists() else "All are at their defaults."

    def open_record() -> Finding:
        nonlocal app
        app = app or Guardian(home, settings, ModelKit.standard(), Clock(settings.timezone))
        return _record(app)

    checks = [_checked("settings", read_settings), _checked("disk", lambda: _disk(home))]
    checks.append(_checked("database", open_record))
    for name, look in _NEED_THE_RECORD.items():
        skipped = Check(name, "warning", "Not checked. Mend the database first.")
        checks.append(_checked(name, look, app) if app else skipped)
    checks.append(_checked("models", _small_models, settings))
    if checks[0].state == "ok":
        checks.append(_checked("language model", _language_model, app.settings if app else settings, app))
    return Report(all(check.state != "failed" for check in checks), checks)


def _checked(name: str, look: Callable[..., Finding], *arguments: object) -> Check:
    try:
        return Check(name, *look(*arguments))
    except Exception as error:
        return Check(name, "failed", str(error) if isinstance(error, GuardianError) else describe_failure(error))


def _disk(home: Home) -> Finding:
    home.create()
    free = shutil.disk_usage(home.data).free
    found = f"{free / 1e9:,.1f} GB are free for {home.data}."
    if free < _LITTLE_ROOM:
        return "failed" if free < _NO_ROOM else "warning", f"{found} Free some space, or lower feed.keep_days."
    return "ok", found


def _record(app: Guardian) -> Finding:
    path = app.home.record
    if app.store.db.scalar("PRAGMA quick_check(1)") != "ok":
        return "failed", f"{path} is damaged. Try `guardian export FILE`, move it away, then `guardian restore FILE`."
    return "ok", f"It is whole, and takes {path.stat().st_size / 1e6:,.1f} MB."


def _account(app: Guardian) -> Finding:
    account = app.accounts.current()
    if account is None:
        return "warning", "No Mastodon account is connected. Sign in, in Settings or with `guardian login SERVER`."
    if not app.home.demo:
        account_for(account.server, account.access_token)
    if problem := app.store.db.state("sync_problem"):
        return "warning", f"{account.server} accepts the sign-in now, but the last sync had a problem: {problem}"
    if problem := app.filter_sync.problem():
        return "warning", f"Filter sync has a problem: {problem}"
    return "ok", f"Signed in as {account.acct} on {account.server}."


def _index(app: Guardian) -> Finding:
    mend = "Guardian mends it when it next starts, or now with `guardian reindex`. Nothing is lost."
    if not all(index.is_sound() for index in (app.index.vectors, *app.surveyor.indexes)):
        return "failed", f"A search index is damaged. {mend}"
    recorded = app.store.memories.all_ids()
    queued = {str(task.subject) for task in app.store.work.waiting("index", len(recorded))}
    missing = recorded - app.index.vectors.ids()
    if missing - queued and not app.store.work.waiting("check_index", 1):
        return "failed", f"The index lacks {len(missing):,} of {len(recorded):,} memories. {mend}"
    if missing:
        return "warning", f"{len(missing):,} of {len(recorded):,} memories wait to be indexed. Leave Guardian running."
    return "ok", f"It holds every memory ({len(recorded):,})."


def _schedule(app: Guardian) -> Finding:
    settings, tried = app.settings.schedule, app.store.db.moment("sync_tried_at")
    if problems := app.worker.problems:
        return "failed", " ".join(problems)
    if not settings.enabled:
        return "warning", "It is off, so nothing starts by the clock. To turn it on, set schedule.enabled = true."
    if app.home.running_server() is None:
        return "warning", "Guardian is not running. Start it with `guardian serve`, or see `guardian service install`."
    if app.accounts.current() and tried and app.clock.now() - tried > timedelta(seconds=settings.sync_seconds) + _LATE:
        return "failed", f"No sync has begun since {app.clock.local(tried):%d %B, %H:%M}. Stop Guardian and start it."
    return (
        "ok",
        f"It syncs every {settings.sync_seconds:g} seconds, and writes the digest at {settings.digest_at:%H:%M}.",
    )


def _log(app: Guardian) -> Finding:
    found = app.store.outputs.verify()
    if found.fault:
        return "failed", f"{found.fault} To get a whole log back, restore an earlier export into a new folder."
    return "ok", f"It is whole ({found.entries:,} entries)."


def _persona(app: Guardian) -> Finding:
    return "ok", f"{app.persona.read().file} can be read."


def _small_models(settings: Settings) -> Finding:
    names = {POST_EMBEDDER, MEMORY_EMBEDDER, ENTAILER, RERANKER, settings.memory.embedder}
    if absent := sorted(name for name in names if not on_disk(name)):
        return "failed", f"Not on this computer: {', '.join(absent)}. Run `guardian serve` while online to fetch them."
    if settings.feed.see_pictures and not on_disk(PICTURE_EMBEDDER):
        later = f"The first picture will start a download of {PICTURE_EMBEDDER_SIZE}, unless feed.see_pictures is off."
        return "ok", f"The small models are on this computer. {later}"
    return "ok", "The small models are on this computer."


def _language_model(settings: Settings, app: Guardian | None) -> Finding:
    stated = settings.model
    if stated.backend == "none":
        return "ok", "None, as model.backend says. The feed, search and a plain digest work without one."
    if stated.backend != "embedded" and "url" not in stated.model_fields_set and ollama_host() is None:
        return "failed", f"OLLAMA_HOST is no address, so {stated.url} is used instead. Correct or unset it."
    remote = stated.backend != "embedded" and is_remote(stated.name, stated.url)
    if remote and not stated.allow_remote:
        return "failed", "It would run on another computer. Choose a local model, or turn on model.allow_remote."
    model = choose_model(stated)
    if model.backend == "embedded":
        found = gguf_on_disk(model.name) is not None
    else:
        listed = installed_as(model.name, model.url)
        found, remote = bool(listed), remote or any(each.in_cloud for each in listed)
    if not found:
        fetched_by_itself = model.backend == "embedded" or model.name == DEFAULT_MODEL
        fix = "Run `guardian serve` while online" if fetched_by_itself else f"Run `ollama pull {model.name}`"
        return "failed", f"{model.name} is not on this computer. {fix}, or choose another in Settings."
    if remote:
        state: State = "warning" if model.allow_remote else "failed"
        return state, f"{model.name} runs on another computer, which would get your words. Choose a local model."
    if app and app.settings.model == model:
        if model.backend == "ollama":  # It can list a model that it cannot run.
            app.model.try_out()
        elif problem := app.model.health.problem():
            return "failed", problem
    return "ok", f"{model.name} is ready ({model.backend})."


_NEED_THE_RECORD = {"account": _account, "index": _index, "schedule": _schedule, "log": _log, "persona": _persona}
