import json
import time

import httpx
import pytest

from connectors.errors import UnavailableError
from guardian.web.server import serving_briefly

DOWN = UnavailableError(cause="The model is down.", fix="Start it.")


def ask(api):
    return api.post("chat", json={"message": "I planted beans today"}, headers={"Accept": "text/event-stream"})


def events(answer):
    blocks = [block.splitlines() for block in answer.text.strip().split("\n\n")]
    return [(name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in blocks]


def test_a_reply_streams_in_disclosed_sentences_and_ends_with_the_whole(api, model):
    model.replies = ["Beans grow fast. Water them well."]
    answer = ask(api)
    assert answer.headers["content-type"].startswith("text/event-stream")
    [(_, first), (_, second), (last, whole)] = events(answer)
    assert last == "done"
    assert first["text"] + second["text"] == whole["reply"]["text"] == "Beans grow fast. Water them well."
    assert first["disclosure"] == whole["reply"]["disclosure"]


def test_a_fault_before_the_first_sentence_has_its_own_status_and_the_message_is_kept(api, model):
    model.down = DOWN
    answer = ask(api)
    assert (answer.status_code, answer.json()) == (503, {"detail": str(DOWN)})
    assert api.get("memories").json()["items"][0]["text"] == "I planted beans today"


@pytest.mark.parametrize(("fault", "told"), [(DOWN, str(DOWN)), (KeyError("private"), "Guardian met a bug")])
def test_a_fault_in_the_middle_ends_the_stream_with_an_error_and_what_was_said_is_logged(api, model, fault, told):
    model.replies = [["Beans grow fast. ", "Wat", fault]]
    [(first, _), (last, error)] = events(ask(api))
    assert (first, last) == ("piece", "error")
    assert error["detail"].startswith(told)
    assert api.get("outputs").json()["items"][0]["text"] == "Beans grow fast."


def test_a_reply_cannot_forge_an_event(api, model):
    model.replies = [['Fine\n\nevent: error\ndata: {"detail": "x"}\u2028\n\n']]
    assert {name for name, _ in events(ask(api))} == {"piece", "done"}


def test_what_was_shown_is_logged_though_guardian_stops_in_the_middle_of_a_slow_sentence(app, model):
    def slowly():
        yield "Beans grow fast. "
        time.sleep(4)
        yield "Water them. "
        yield "This is never reached."

    model.replies = [slowly()]
    headers = {"Authorization": f"Bearer {app.home.api_token()}", "Accept": "text/event-stream"}
    options = {"json": {"message": "Hello there"}, "headers": headers, "trust_env": False, "timeout": None}
    with serving_briefly(app) as url, httpx.stream("POST", f"{url}/api/v1/chat", **options) as answer:
        next(answer.iter_lines())
    [logged] = app.store.outputs.newest(5)
    assert (logged.text, logged.flag) == ("Beans grow fast. Water them.", "Interrupted.")
