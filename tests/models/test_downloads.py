from contextlib import contextmanager

import httpx2
import pytest
from huggingface_hub import constants

from connectors.errors import UnavailableError
from guardian.models.choice import EMBEDDED_MODEL
from guardian.models.downloads import Downloads
from guardian.models.gguf_files import fetch_gguf
from guardian.models.kit import ModelKit
from guardian.models.revisions import REVISIONS
from tests.support.model_servers import HubStub

WANTED = {"config.json": b"{}", "model.safetensors": b"w" * 300_000, "tokenizer.json": b"[]"}
TOTAL = sum(map(len, WANTED.values()))


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with HubStub(WANTED | {"pytorch_model.bin": b"pickle", "onnx/config.json": b"other"}) as stub:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, stub.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", stub.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 50_000)
        yield stub


class Watched(Downloads):
    @contextmanager
    def track(self, name):
        self.seen = []
        with super().track(name) as report:
            yield lambda *progress: (report(*progress), self.seen.extend(self.running()))


def test_a_download_shows_its_bytes_and_its_size_until_it_is_done(hub):
    downloads = Watched()
    downloads.folder_of("some/model")
    done = [each.done_bytes for each in downloads.seen]
    assert {(each.name, each.total_bytes) for each in downloads.seen} == {("some/model", TOTAL)}
    assert (done[0], done[-1]) == (0, TOTAL)
    assert any(TOTAL / 4 < each < TOTAL * 3 / 4 for each in done)
    assert downloads.running() == []


def test_weights_come_in_one_format_that_cannot_run_code(hub):
    assert {path.name: path.read_bytes() for path in Downloads().folder_of("some/model").iterdir()} == WANTED


def test_a_model_on_disk_is_found_with_no_network_call(hub, tmp_path):
    folder = Downloads().folder_of("some/model")
    hub.requests.clear()
    assert Downloads().folder_of("some/model") == folder
    assert Downloads().folder_of(str(tmp_path)) == tmp_path
    assert hub.requests == []


def test_a_download_that_was_cut_off_is_finished_the_next_time(hub):
    (Downloads().folder_of("some/model") / "tokenizer.json").unlink()
    assert (Downloads().folder_of("some/model") / "tokenizer.json").exists()


def test_a_download_that_fails_says_what_to_check(hub):
    hub.broken = {"model.safetensors"}
    with pytest.raises(UnavailableError, match="your connection"):
        Downloads().folder_of("some/model")


@pytest.mark.parametrize("name", ["no/such-model", "/no/such/folder", "~nobody-here/model", "not a name", "x" * 300])
def test_a_missing_model_is_named_with_what_to_check(hub, name):
    with pytest.raises(UnavailableError, match=f"{name} is not on this computer.*Check its name"):
        Downloads().folder_of(name)


@pytest.mark.parametrize("error", [httpx2.ReadTimeout, httpx2.ProxyError, httpx2.RemoteProtocolError, RuntimeError])
def test_any_fault_of_the_connection_says_what_to_check(hub, monkeypatch, error):
    def fail(*_, **__):
        raise error("cut")

    with monkeypatch.context() as broken:
        broken.setattr(httpx2.Client, "send", fail)
        broken.setattr("time.sleep", lambda _: None)
        with pytest.raises(UnavailableError, match="your connection"):
            Downloads().folder_of("some/model")
    assert (Downloads().folder_of("some/model") / "model.safetensors").read_bytes() == WANTED["model.safetensors"]


def test_each_of_guardians_own_models_is_fetched_at_its_pinned_commit(hub, monkeypatch):
    kit = ModelKit.standard()
    own = (kit.posts, kit.memories, kit.entailer, kit.reranker, kit.transcriber, kit.voice, kit.eyes.embedder)
    assert {each.name for each in own} | {EMBEDDED_MODEL} == set(REVISIONS)
    monkeypatch.setitem(REVISIONS, "some/model", (hub.COMMIT,))
    assert Downloads().folder_of("some/model").name == hub.COMMIT
    assert [path for path, _ in hub.requests if hub.COMMIT not in path] == []


def test_of_several_pinned_commits_the_one_that_the_hub_has_is_fetched_and_then_found_on_disk(hub, monkeypatch):
    monkeypatch.setitem(REVISIONS, "some/model", (hub.UNKNOWN_COMMIT, hub.COMMIT))
    assert Downloads().folder_of("some/model").name == hub.COMMIT
    hub.requests.clear()
    assert (Downloads().folder_of("some/model").name, hub.requests) == (hub.COMMIT, [])


@pytest.mark.parametrize(("name", "file"), [("some/model-GGUF", "m-q4_k_m.gguf"), ("some/model:q8_0", "m.Q8_0.gguf")])
def test_of_a_repository_of_gguf_files_only_the_one_that_is_named_is_fetched(hub, name, file):
    hub.files = {each: each.encode() for each in ("m-q4_k_m.gguf", "m.Q8_0.gguf", "m-F16.gguf")}
    found = fetch_gguf(name, Downloads())
    assert [path.name for path in found.parent.iterdir()] == [found.name] == [file]
    with pytest.raises(UnavailableError, match="no GGUF file of that quantisation"):
        fetch_gguf("some/model:Q2_K", Downloads())


def test_a_model_that_cannot_be_quantised_is_refused_before_its_weights_are_fetched(hub):
    with pytest.raises(UnavailableError, match=r"to a \.gguf file"):
        fetch_gguf("some/model", Downloads())
    assert not any("safetensors" in path for path, _ in hub.requests)
