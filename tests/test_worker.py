import threading

import pytest

from connectors.errors import UnavailableError
from guardian.worker import Handler, Worker


@pytest.fixture
def queue(app):
    return app.store.work


def recording(kind, done):
    def step(tasks):
        done.extend((task.kind, task.subject) for task in tasks)
        return tasks

    return Handler(kind, 1, step)


def failing_once(kind, error):
    errors = [error]

    def step(tasks):
        if errors:
            raise errors.pop()
        return tasks

    return Handler(kind, 1, step)


def drain(worker):
    while worker.step():
        pass


def test_urgent_work_goes_first_and_outlasts_a_restart(open_app, queue):
    queue.add("refine", [1])
    queue.add("score", [2, 2])
    restarted, done = open_app(), []

    drain(Worker(restarted.home, restarted.store.work, [recording("score", done), recording("refine", done)]))

    assert done == [("score", 2), ("refine", 1)]


def test_work_asked_for_again_while_it_runs_is_not_struck_off(queue):
    queue.add("score", [1])
    running = queue.waiting("score", 1)
    queue.add("score", [1])
    queue.finish(running)

    assert queue.count() == 1


@pytest.mark.parametrize(
    ("error", "shown"), [(UnavailableError(cause="No model.", fix="Fetch it."), "Fetch it"), (KeyError(), "KeyError")]
)
def test_failing_work_is_shown_and_kept_while_other_work_goes_on(app, queue, error, shown):
    queue.add("score")
    queue.add("index")
    worker = Worker(app.home, queue, [failing_once("score", error), recording("index", done := [])])

    drain(worker)

    assert (done, queue.count()) == ([("index", 0)], 1)
    assert shown in worker.problems[0]


def test_failed_work_is_tried_again_and_its_problem_goes(app, queue, monkeypatch):
    monkeypatch.setattr("guardian.worker._RETRY_SECONDS", 0)
    queue.add("score")
    worker = Worker(app.home, queue, [failing_once("score", OSError())])

    drain(worker)

    assert (queue.count(), worker.problems) == (0, [])


def test_background_work_gives_way_to_a_chat_and_then_goes_on(app, queue):
    worked = threading.Event()
    worker = Worker(app.home, queue, [Handler("score", 1, lambda tasks: worked.set() or tasks)])
    queue.add("score")

    with worker.giving_way():
        worker.start()
        assert not worked.wait(0.2)
    assert worked.wait(60)
    worker.stop()
