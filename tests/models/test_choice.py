import pytest

from guardian.app import Guardian
from guardian.home import Home
from guardian.models.choice import EMBEDDED_MODEL, choose_model
from guardian.models.ollama_catalog import DEFAULT_MODEL
from guardian.settings import ModelSettings
from tests.support.model_servers import OllamaStub, closed_port


@pytest.fixture(autouse=True)
def _no_ollama_program(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def chosen(**stated):
    settings = choose_model(ModelSettings(**stated))
    return settings.backend, settings.name


def test_without_ollama_the_first_run_needs_nothing_else():
    with closed_port() as url:
        assert chosen(url=url) == ("embedded", EMBEDDED_MODEL)


def test_an_ollama_that_is_installed_and_not_started_is_still_chosen(tmp_path):
    (tmp_path / "ollama").touch(mode=0o755)
    with closed_port() as url:
        assert chosen(url=url) == ("ollama", DEFAULT_MODEL)


def test_the_largest_local_chat_model_that_is_not_too_slow_is_chosen():
    with OllamaStub("small") as ollama:
        ollama.models += [
            {"name": "fitting", "size": 2 * 10**9, "details": None},
            {"name": "huge", "size": 40 * 10**9},
            {"name": "big-Embedding", "size": 3 * 10**9},
            {"name": "bge", "size": 3 * 10**9, "details": {"family": "bert"}},
            {"name": "big:cloud", "size": 3 * 10**9},
            {"name": "renamed", "size": 3 * 10**9, "remote_host": "https://cloud.example"},
        ]
        assert chosen(url=ollama.url) == ("ollama", "fitting")


@pytest.mark.parametrize(
    "larger",
    [
        {"name": "qwen2.5-coder:7b"},
        {"name": "llama-guard3:8b"},
        {"name": "llava:7b"},
        {"name": "deepseek-ocr:3b"},
        {"name": "llama3.1:8b-text-q4_0"},
        {"name": "deepseek-r1:7b"},
        {"name": "mine", "capabilities": ["embedding"]},
        {"name": "mine", "capabilities": ["completion", "insert"]},
        {"name": "mine", "capabilities": ["image"]},
    ],
)
def test_a_general_chat_model_is_chosen_before_a_larger_specialist(larger):
    with OllamaStub("qwen3:4b-instruct", "gemma3:4b") as ollama:
        ollama.models[1] |= {"size": 15 * 10**8, "capabilities": ["completion", "vision"]}
        ollama.models.append(larger | {"size": 2 * 10**9})
        assert chosen(url=ollama.url) == ("ollama", "gemma3:4b")


def test_a_model_is_chosen_that_leaves_a_small_laptop_half_its_memory(monkeypatch):
    monkeypatch.setattr("os.sysconf", {"SC_PHYS_PAGES": 2**21, "SC_PAGE_SIZE": 4096}.get)
    with OllamaStub("small") as ollama:
        ollama.models.append({"name": "large", "size": 5 * 10**9})
        assert chosen(url=ollama.url) == ("ollama", "small")


def test_an_ollama_with_no_usable_model_gets_the_default():
    with OllamaStub("only:cloud") as ollama:
        assert chosen(url=ollama.url) == ("ollama", DEFAULT_MODEL)


def test_what_the_user_has_stated_stands():
    with OllamaStub("there") as ollama:
        assert chosen(url=ollama.url, backend="none") == ("none", "")
        assert chosen(url=ollama.url, backend="embedded") == ("embedded", EMBEDDED_MODEL)
        assert chosen(url=ollama.url, name="mine") == ("ollama", "mine")


def test_the_choice_is_saved_and_a_new_model_does_not_change_it(monkeypatch):
    with OllamaStub("first") as ollama:
        monkeypatch.setenv("GUARDIAN_MODEL__URL", ollama.url)
        Guardian.open(Home.locate())
        ollama.models.append({"name": "larger", "size": 5 * 10**9})
        assert Guardian.open(Home.locate()).settings.model.name == "first"
