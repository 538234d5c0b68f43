"""Pausing, failing, resuming, giving way, and keeping apart."""

import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

from connectors.errors import UnavailableError
from policies.disclosure import FICTION_NOTICE
from tests.support.processes import wait_for
from tests.support.towns import HAMLET


def hold_at(model, call):
    """Gives two events: the model has got to that call, and it may go on."""
    reached, released = threading.Event(), threading.Event()

    def before_each():
        if len(model.prompts) == call:
            reached.set()
            released.wait()

    model.before_each = before_each
    return reached, released


def dicts_in(data):
    yield from [data] if isinstance(data, dict) else []
    for each in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from dicts_in(each)


def test_a_run_that_fails_resumes_to_the_same_history_and_asks_nothing_twice(open_towns, model):
    def fail_once():
        if len(model.prompts) == 9:
            model.before_each = lambda: None
            raise UnavailableError(cause="The model fell over.", fix="Pick it up.")

    model.before_each, first = fail_once, open_towns()
    failed = first.settled(first.begin(residents=4, days=1))
    assert (failed["state"], failed["progress"]["problem"]) == ("failed", "The model fell over. Pick it up.")
    again = open_towns()
    resumed = again.lived(residents=4, days=1)
    assert (resumed["id"], len(model.prompts)) == (failed["id"], len(set(model.prompts)))
    assert again.chronicle(resumed) == again.chronicle(again.lived(residents=4, days=1))


def test_one_town_runs_at_a_time_and_shows_its_progress_until_it_is_paused(towns, model):
    reached, released = hold_at(model, 3)
    town = towns.begin(residents=4, days=1)
    reached.wait()
    progress = towns.api.get(f"towns/{town}/progress").json()["progress"]
    assert (0 < progress["share"] < 1, progress["seconds_left"] is None) == (True, False)
    assert towns.api.post("towns", json={"toml": HAMLET}).status_code == 409
    assert towns.api.delete(f"towns/{town}").status_code == 409
    threading.Timer(0.3, released.set).start()
    towns.api.post(f"towns/{town}/pause")
    assert (towns.settled(town)["state"], len(model.prompts)) == ("paused", 4)
    towns.api.post(f"towns/{town}/resume")
    assert towns.settled(town)["state"] == "done"
    assert towns.api.delete(f"towns/{town}").status_code == 204
    assert not (towns.app.home.data / "towns" / town).exists()


def test_it_breaks_off_for_a_chat_in_another_process_and_waits_for_its_end(towns, open_app, model):
    reached, released = hold_at(model, 1)
    town = towns.begin(toml=HAMLET)
    reached.wait()
    with open_app().worker.giving_way():
        released.set()
        wait_for(lambda: any(each["flag"] for each in towns.api.get(f"towns/{town}/outputs").json()["items"]))
        threading.Event().wait(0.3)
        assert len(model.prompts) == 2
    assert towns.settled(town)["state"] == "done"
    assert model.prompts[1] == model.prompts[2]


def test_a_town_neither_reads_nor_writes_the_users_record(towns, model):
    def dump():
        with closing(sqlite3.connect(towns.app.home.record)) as record:
            return list(record.iterdump())

    towns.api.post("memories", json={"memories": [{"text": "I saw a comet with Zzyzx."}]})
    before = dump()
    towns.visit(towns.lived(toml=HAMLET), "interview", "Ada", "Who saw a comet?")
    assert dump() == before
    assert not [each for each in model.prompts if "Zzyzx" in each]


def test_every_line_is_logged_in_the_town_and_disclosed_as_fiction(towns, model):
    town = towns.lived(residents=3, days=1)
    log = {each["id"]: each for each in towns.api.get(f"towns/{town['id']}/outputs?limit=200").json()["items"]}
    chronicle = towns.chronicle(town)
    assert len(log) == len(model.prompts)
    assert all(each["log_id"] for each in (*chronicle["talks"], *chronicle["posts"]))
    for worded in (each for each in dicts_in([chronicle, list(log.values())]) if each.get("log_id")):
        assert (worded["disclosure"]["notice"], worded["disclosure"]["model"]) == (FICTION_NOTICE, "actor")
        assert worded.get("text", "") in log[worded["log_id"]]["text"] or worded["origin"] == "saw"
    assert towns.api.get(f"towns/{town['id']}/outputs/verify").json() == {"entries": len(log), "fault": None}


def test_with_no_language_model_it_offers_the_recording(open_towns, app):
    towns = open_towns(models=replace(app.models, chat=None), model={"backend": "none"})
    refused = towns.api.post("towns", json={"scenario": "party"})
    assert (refused.status_code, "recorded run" in refused.json()["detail"]) == (503, True)
    [recording] = towns.api.get("towns").json()["items"]
    assert (recording["is_recording"], recording["state"], recording["residents"]) == (True, "done", 25)
    log = towns.api.get("towns/recording/outputs?limit=200").json()["items"]
    talk = towns.chronicle(recording)["talks"][-1]
    assert talk["lines"][0]["text"][:15] in next(each["text"] for each in log if each["id"] == talk["log_id"])


def test_a_damaged_town_says_so_and_spoils_no_other(towns):
    town = towns.lived(toml=HAMLET)["id"]
    (towns.app.home.data / "towns" / town / "study.json").write_text("{")
    assert f"guardian town remove {town}" in towns.api.get(f"towns/{town}").json()["detail"]
    other = towns.lived(toml=HAMLET)["id"]
    assert [each["id"] for each in towns.api.get("towns").json()["items"]] == [other, "recording"]
    assert towns.api.delete(f"towns/{town}").status_code == 204
