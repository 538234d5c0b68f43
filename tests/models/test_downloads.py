from contextlib import contextmanager

import pytest
from huggingface_hub import constants

from connectors.errors import UnavailableError
from guardian.models.downloads import Downloads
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
