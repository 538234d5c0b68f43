import pytest

from connectors.errors import UnavailableError
from guardian.models.backends.embedded import EmbeddedBackend
from guardian.models.downloads import Downloads
from guardian.models.prompting import Message

STORY = [Message("user", "Write a very long story about a heron.")]


@pytest.fixture(scope="module")
def backend():
    return EmbeddedBackend("HuggingFaceTB/SmolLM2-135M-Instruct", Downloads())


@pytest.fixture
def network(backend):
    with backend._model.use() as (_, model):
        return model


def drained(pieces):
    texts = []
    while True:
        try:
            texts.append(next(pieces))
        except StopIteration as end:
            return [text for text in texts if text], end.value


def test_a_reply_streams_in_pieces_and_says_when_the_bound_cut_it(backend):
    pieces, finished = drained(backend.complete(STORY, max_tokens=8, temperature=0.5))
    assert (len(pieces) > 2, finished) == (True, False)


def test_a_reply_holds_neither_the_prompt_nor_the_marks_of_a_turn(backend):
    asked = [Message("user", "What is the capital of France?")]
    pieces, finished = drained(backend.complete(asked, max_tokens=80, temperature=0))
    assert finished
    assert "Paris" in "".join(pieces)
    assert not any(mark in "".join(pieces) for mark in ("<|", asked[0].content))


def test_an_abandoned_reply_stops_the_model_and_frees_it(backend, network):
    steps = []
    with network.register_forward_hook(lambda *_: steps.append(1)):
        pieces = backend.complete(STORY, max_tokens=200, temperature=0)
        next(pieces)
        pieces.close()
    assert len(steps) < 30
    assert drained(backend.complete(STORY, max_tokens=2, temperature=0))[0]


def test_running_out_of_memory_is_a_message_and_not_a_hang(backend, network):
    def fail(*_):
        raise MemoryError("not enough memory")

    with network.register_forward_hook(fail), pytest.raises(UnavailableError, match="smaller model"):
        drained(backend.complete(STORY, max_tokens=8, temperature=0))


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(UnavailableError, match=f"{tmp_path} could not be loaded"):
        next(EmbeddedBackend(str(tmp_path), Downloads()).complete(STORY, max_tokens=8, temperature=0))
