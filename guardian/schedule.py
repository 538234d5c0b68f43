"""Work that starts by the clock.

APScheduler only ticks. Each tick asks the record what is due, which covers sleep, restarts and clock changes alike.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from apscheduler.schedulers.background import BackgroundScheduler

from connectors.errors import GuardianError, UnavailableError
from guardian.app import Guardian
from guardian.feed.retention import expire_if_due
from guardian.store.days import DayKind
from guardian.worker import describe_failure

_TICK_SECONDS = 15
_DEMO_SYNC_SECONDS = 30
_QUIET_AFTER_CHAT = timedelta(minutes=2)  # Another prompt would push the conversation out of the model's cache.
_VERDICTS_WAITED_FOR = timedelta(minutes=30)


class Schedule:
    def __init__(self, app: Guardian) -> None:
        self._app, self._settings = app, app.settings.schedule
        every = self._settings.sync_seconds
        self._sync_every = timedelta(seconds=min(every, _DEMO_SYNC_SECONDS) if app.home.demo else every)
        self._scheduler = BackgroundScheduler(timezone=app.clock.zone, job_defaults={"misfire_grace_time": None})
        self._busy_since: datetime | None = None
        self._syncing = threading.Lock()
        self._running: dict[Callable[[], None], threading.Thread] = {}

    def start(self) -> None:
        if not self._settings.enabled:
            return
        tick = min(_TICK_SECONDS, self._sync_every.total_seconds() / 2)
        self._scheduler.add_job(self._tick, "interval", seconds=tick, next_run_time=datetime.now(self._app.clock.zone))
        self._scheduler.start()

    def stop(self) -> None:
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    def sync_if_due(self) -> None:
        app = self._app
        expire_if_due(app.store, app.clock.now())
        with self._syncing:
            tried = app.store.db.moment("sync_tried_at")
            if app.accounts.current() and (tried is None or abs(app.clock.now() - tried) >= self._sync_every):
                with suppress(GuardianError):  # The record keeps it, and the status shows it.
                    app.syncer.sync()

    def think_if_due(self) -> None:
        app, now = self._app, self._app.clock.local()
        if (day := self._digest_due(now)) == now.date():
            self.sync_if_due()  # On waking, the day's posts are still on the server.
        if app.chat.is_under_way(_QUIET_AFTER_CHAT) or self._waits_for_verdicts():
            return
        if not (app.store.memories.last_id() or app.store.posts.last_id()):
            return
        if day:
            app.digests.make(day, by_schedule=True)
        if _has_come(self._settings.plan_at, now):
            if self._done("plan", now.date()):
                app.planner.write_next_steps(now.date())
            elif app.planner.has_material(now.date()):
                app.planner.make(now.date(), by_schedule=True)
        if app.reflector.is_due():
            with suppress(UnavailableError):  # It stays due until there is a model.
                app.reflector.reflect(by_schedule=True)

    def _tick(self) -> None:
        """A daemon thread for each job, so that a slow language model holds up no reminder, sync or quitting."""
        notifier = self._app.notifier
        for job in (notifier.notify_desktop, notifier.push, self.sync_if_due, self.think_if_due):
            if job not in self._running or not self._running[job].is_alive():
                self._running[job] = threading.Thread(target=_reported, args=[job], daemon=True)
                self._running[job].start()

    def _digest_due(self, now: datetime) -> date | None:
        """Today's once it is evening. Before that, the last day in use, if its evening was slept through."""
        app, today = self._app, now.date()
        midnight = app.clock.span(today)[0]
        used = [app.store.posts.last_fetched_before(midnight), app.store.memories.last_turn_before(midnight)]
        last_used = max((app.clock.local(moment).date() for moment in used if moment), default=None)
        due = [last_used, today if _has_come(self._settings.digest_at, now) else None]
        return next((day for day in due if day and not self._done("digest", day)), None)

    def _done(self, kind: DayKind, day: date) -> bool:
        record = self._app.store.days.get(kind, day)
        return record is not None and record.by_schedule

    def _waits_for_verdicts(self) -> bool:
        """A digest should count settled verdicts, and two models at once are slower than one after the other."""
        now = self._app.clock.now()
        is_busy = any(self._app.store.work.waiting(kind, 1) for kind in ("score", "refine", "index"))
        self._busy_since = (self._busy_since or now) if is_busy else None
        return self._busy_since is not None and now - self._busy_since < _VERDICTS_WAITED_FOR


def _has_come(moment: time, local_now: datetime) -> bool:
    return local_now.time() >= moment


def _reported(job: Callable[[], None]) -> None:
    try:
        job()
    except Exception as error:
        describe_failure(error)
