"""Through a whole Guardian, with an Ollama that behaves as reasoning models do."""

import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.errors import UnavailableError
from guardian.models.backends.reasoning import Chunk, answer_in
from guardian.models.generate import Request
from guardian.models.kit import ModelKit
from guardian.models.prompting import Message
from guardian.upkeep.doctor import examine
from tests.support.fakes import WordEmbedder, WordEntailer
from tests.support.model_servers import OllamaStub, piece
from tests.support.processes import wait_for

THOUGHT, ANSWER = "Okay, let me mull. " * 40, "It is a fine day."
ASKED = Request("test", [Message("user", "Hello")], [], max_tokens=10, max_sentences=3)


def streamed(sent, text="", thinking=""):
    """A word is a token, and `num_predict` counts both kinds."""
    parts = [{"message": {"role": "assistant", "thinking": word}} for word in re.findall(r"\s*\S+", thinking)]
    parts += map(piece, re.findall(r"\s*\S+", text))
    limit = sent["options"]["num_predict"]
    return [*parts[:limit], piece("", "length" if len(parts) > limit else "stop")]


MODELS = {
    "a whole block": ([], lambda sent: streamed(sent, f"<think> {THOUGHT} </think>\n{ANSWER}")),
    "only the closing mark": ([], lambda sent: streamed(sent, f"{THOUGHT}</think>\n{ANSWER}")),
    "no mark unless asked to think": (
        ["thinking"],
        lambda sent: streamed(sent, ANSWER, THOUGHT) if sent["think"] else streamed(sent, THOUGHT + ANSWER),
    ),
    "always, in a field": (["thinking"], lambda sent: streamed(sent, ANSWER, THOUGHT)),
}


@pytest.fixture
def ollama():
    with OllamaStub("small") as stub:
        yield stub


@pytest.fixture
def app(open_app, ollama):
    models = ModelKit(WordEmbedder("posts"), WordEmbedder("memories"), WordEntailer())
    return open_app(models=models, model={"backend": "ollama", "name": "small", "url": ollama.url})


def said(app):
    return "".join(each.text for each in app.model.stream(ASKED))


@pytest.mark.parametrize("kind", MODELS)
def test_reasoning_is_never_shown_or_stored_and_leaves_the_reply_its_budget(app, ollama, kind):
    ollama.shown["capabilities"], ollama.reply = MODELS[kind]
    assert said(app) == ANSWER
    assert [each.text for each in app.store.outputs.newest(9)] == [ANSWER]
    assert (app.status().model.capabilities.thinks, app.model.room()) == (True, 2048)


def test_a_model_that_can_stop_thinking_is_not_asked_to_think(app, ollama):
    ollama.shown["capabilities"] = ["thinking"]
    assert said(app) == "Hello there."
    assert not any(sent["think"] for sent in ollama.sent_to("/api/chat"))
    assert app.model.room() == 4096


def test_a_model_that_only_thinks_gives_one_message_which_goes_with_the_fault(app, ollama):
    ollama.reply = lambda sent: streamed(sent, f"<think> {THOUGHT * 20}")
    with pytest.raises(UnavailableError, match="only thought"):
        said(app)
    assert app.store.outputs.newest(9) == []
    assert "only thought" in app.status().model.problem
    ollama.reply = [piece("Hi.", "stop")]
    wait_for(lambda: app.status().model.problem is None)


def test_a_model_that_is_listed_and_fails_each_reply_is_a_problem_until_it_is_mended(app, ollama):
    ollama.reply = lambda _: [{"error": "out of memory"}]
    [check] = [each for each in examine(app.home, app).checks if each.name == "language model"]
    assert (check.state, "out of memory" in check.detail) == ("failed", True)
    app.model.prepare()
    assert "out of memory" in app.status().model.problem
    ollama.reply = [piece("Hi.", "stop")]
    wait_for(lambda: app.status().model.problem is None)


def test_a_missing_model_is_no_longer_a_problem_once_it_is_pulled(app, ollama):
    pulled, ollama.models = ollama.models, []
    with pytest.raises(UnavailableError):
        app.model.prepare()
    assert "ollama pull small" in app.status().model.problem
    ollama.models = pulled
    wait_for(lambda: app.status().model.problem is None)


@given(st.sampled_from(["", "<think>", "\n<thinking>\n", "[THINK]"]), st.sets(st.integers(1, 60)), st.booleans())
def test_the_answer_is_the_same_however_the_stream_is_cut(opening, cuts, thinks):
    closing = re.sub(r"([<[])", r"\1/", opening) or "</think>"
    text = (f"{opening}Hm. Let me see.{closing}\n" if thinks else "") + "<3 to you, [friend]."
    edges = [0, *sorted(cuts), None]
    parts = (Chunk(text[start:end], end=None if end else "stop") for start, end in pairwise(edges))
    answer = answer_in(parts, "small", 100, unmarked=not opening, on_thought=lambda: None)
    assert "".join(answer) == "<3 to you, [friend]."
