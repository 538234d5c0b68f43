import json
import shutil

import httpx
import pytest

from connectors.errors import UnavailableError
from guardian.models.backends.embedded import EmbeddedBackend
from guardian.models.downloads import Downloads
from guardian.models.gguf_files import fetch_gguf, gguf_on_disk
from guardian.models.prompting import Message
from guardian.models.revisions import REVISIONS

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
STORY = [Message("user", "Write a very long story about a heron.")]


@pytest.fixture(scope="module", autouse=True)
def _pinned():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(REVISIONS, SMALLEST, ("12fd25f77366fa6b3b4b768ec3050bf629380bac",))
        yield


@pytest.fixture(scope="module")
def backend():
    return EmbeddedBackend(SMALLEST, Downloads())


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


def test_the_quantised_model_writes_what_the_publishers_weights_do(backend):
    from transformers import pipeline

    asked = [Message("user", "Repeat after me: “Übermorgen, 12 herons fly to Ghent.”")]
    stock = pipeline("text-generation", str(Downloads().folder_of(SMALLEST)), device="cpu", dtype="float32")
    [written] = stock([vars(asked[0])], max_new_tokens=10, do_sample=False, return_full_text=False)
    assert "".join(backend.complete(asked, max_tokens=10, temperature=0)).startswith(written["generated_text"][:20])


def test_an_abandoned_reply_frees_the_model_and_the_next_turn_reads_only_what_is_new(backend):
    earlier = [Message("user", "Here is my list: " + "apples, pears, " * 40)]
    pieces = backend.complete(earlier, max_tokens=200, temperature=0)
    next(pieces)
    pieces.close()
    later = [*earlier, Message("assistant", "Noted."), Message("user", "Thanks.")]
    with backend._runtime.use() as runtime:
        timings = runtime.handle_chat_completions({"messages": list(map(vars, later)), "max_tokens": 1})["timings"]
    assert timings["prompt_n"] < 30 < 150 < timings["cache_n"]


def test_it_can_be_held_to_a_schema(backend):
    pieces = backend.complete(STORY, max_tokens=20, temperature=0, schema={"enum": ["left", "right"]})
    assert json.loads("".join(pieces)) in ("left", "right")


def test_no_other_program_can_use_the_runtimes_port(backend):
    with backend._runtime.use() as runtime:
        address = httpx.URL(runtime.listening_address)
    assert address.host == "127.0.0.1"
    assert httpx.post(address.join("/completion"), json={"prompt": "Hi"}, trust_env=False).status_code == 401


def test_a_fault_of_the_runtime_is_a_message_and_the_next_reply_works(backend):
    with pytest.raises(UnavailableError, match="smaller model"):
        drained(backend.complete([Message("user", "x y " * 5000)], max_tokens=8, temperature=0))
    assert drained(backend.complete(STORY, max_tokens=2, temperature=0))[0]


def test_a_file_of_the_users_own_is_run_and_a_cut_one_is_named(tmp_path):
    own = shutil.copy(fetch_gguf(SMALLEST, Downloads()), tmp_path / "own.gguf")
    assert gguf_on_disk(str(tmp_path)) == gguf_on_disk(str(own)) == own
    own.write_bytes(own.read_bytes()[: 10**7])
    with pytest.raises(UnavailableError, match=f"{own} could not be loaded"):
        next(EmbeddedBackend(str(own), Downloads()).complete(STORY, max_tokens=8, temperature=0))


def test_a_folder_that_holds_no_model_or_half_of_one_is_named(tmp_path):
    with pytest.raises(UnavailableError, match=f"{tmp_path} is neither"):
        EmbeddedBackend(str(tmp_path), Downloads()).prepare()
    shutil.copy(Downloads().folder_of(SMALLEST) / "config.json", tmp_path)
    with pytest.raises(UnavailableError, match=f"{tmp_path} could not be quantised"):
        EmbeddedBackend(str(tmp_path), Downloads()).prepare()
    assert gguf_on_disk(str(tmp_path)) is None
