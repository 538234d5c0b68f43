import threading
from contextlib import contextmanager

import pytest

from connectors.errors import UnavailableError
from guardian.models.backends.ollama import OllamaBackend
from guardian.models.downloads import Downloads
from guardian.models.ollama_catalog import DEFAULT_MODEL
from guardian.models.prompting import Message
from guardian.settings import ModelSettings
from tests.support.model_servers import OllamaStub, closed_port, piece


@pytest.fixture
def ollama():
    with OllamaStub("small:latest") as stub:
        yield stub


def backend(url, name="small", downloads=None, **more):
    return OllamaBackend(ModelSettings(backend="ollama", name=name, url=url, **more), downloads or Downloads())


def reply(url):
    return backend(url).complete([Message("user", "Hi")], max_tokens=20, temperature=0)


def test_a_reply_streams_with_a_fixed_context_a_bound_and_no_thinking(ollama):
    assert list(reply(ollama.url)) == ["Hello ", "there."]
    trial, sent = ollama.sent_to("/api/chat")
    assert (trial["options"]["num_ctx"], sent["options"]["num_ctx"], sent["think"]) == (4096, 4096, False)
    assert sent["options"]["num_predict"] == 20 + 2048
    assert sent["options"]["repeat_penalty"] == 1


@pytest.mark.parametrize(("reason", "finished"), [("stop", True), ("length", False)])
def test_a_reply_cut_short_by_the_bound_is_known_as_such(ollama, reason, finished):
    ollama.reply = [piece("Hello", reason)]
    pieces = reply(ollama.url)
    next(pieces)
    with pytest.raises(StopIteration) as end:
        next(pieces)
    assert end.value.value is finished


@pytest.mark.parametrize(
    ("ending", "told"),
    [([], "ollama serve"), ([b'{"messa'], "ollama serve"), ([{"error": "no memory"}], "no memory")],
)
def test_a_stream_that_breaks_says_so_after_what_had_come(ollama, ending, told):
    ollama.reply = [piece("Hello"), *ending]
    pieces = reply(ollama.url)
    assert next(pieces) == "Hello"
    with pytest.raises(UnavailableError, match=told):
        next(pieces)


def test_ollama_being_down_says_how_to_start_it():
    with closed_port() as url:
        for use in (backend(url).prepare, lambda: next(reply(url))):
            with pytest.raises(UnavailableError, match="ollama serve"):
                use()


@pytest.mark.parametrize("models", ["nonsense", [None], [{"name": 7}], [{"name": "small", "size": "big"}]])
def test_another_program_on_ollamas_port_names_the_setting(ollama, models):
    ollama.models = models
    with pytest.raises(UnavailableError, match=r"model\.url"):
        backend(ollama.url).prepare()


def test_a_missing_model_says_how_to_get_it_and_is_not_pulled(ollama):
    backend(ollama.url, "Small").prepare()
    with pytest.raises(UnavailableError, match="ollama pull other"):
        backend(ollama.url, "other").prepare()
    assert ollama.sent_to("/api/pull") == []


@pytest.mark.parametrize("name", ["big:cloud", "big:120b-cloud", "big:CLOUD", "renamed"])
def test_a_cloud_model_is_refused_until_the_user_allows_it(ollama, name):
    ollama.models = [{"name": name} | ({"remote_host": "https://cloud.example"} if name == "renamed" else {})]
    with pytest.raises(UnavailableError, match="another computer"):
        backend(ollama.url, name).prepare()
    backend(ollama.url, name, allow_remote=True).prepare()


def test_an_ollama_on_another_computer_is_refused_before_anything_is_sent(monkeypatch):
    monkeypatch.setattr("guardian.models.ollama_catalog.installed_models", pytest.fail)
    with pytest.raises(UnavailableError, match="another computer"):
        backend("http://other.example:11434").prepare()


def test_a_proxy_in_the_environment_never_sees_the_users_words(ollama, monkeypatch):
    with OllamaStub() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        backend(ollama.url).prepare()
        assert "".join(reply(ollama.url)) == "Hello there."
        assert proxy.requests == []


def test_the_default_model_is_pulled_with_progress_over_all_its_layers(ollama):
    seen = []

    class Watched(Downloads):
        @contextmanager
        def track(self, name):
            yield lambda *progress: seen.append(progress)

    steps = [("weights", None, 900), ("weights", 900, 900), ("template", 40, 100), ("template", 100, 100)]
    ollama.pull = [{"digest": layer, "completed": done, "total": total} for layer, done, total in steps]
    ollama.pull.append({"status": "success"})
    ollama.models = []
    backend(ollama.url, DEFAULT_MODEL, Watched()).prepare()
    assert seen == [(0, 900), (900, 900), (940, 1000), (1000, 1000)]


@pytest.mark.parametrize("ending", [[{"error": "no space left"}], []])
def test_a_pull_that_fails_or_stops_short_says_so_and_is_no_longer_shown(ollama, ending):
    ollama.pull, downloads = [{"digest": "weights", "completed": 1, "total": 900}, *ending], Downloads()
    ollama.models = []
    with pytest.raises(UnavailableError):
        backend(ollama.url, DEFAULT_MODEL, downloads).prepare()
    assert downloads.running() == []


def test_preparing_gives_the_models_digest(ollama):
    ollama.models[0]["digest"] = "08ed3a"
    assert backend(ollama.url).prepare() == "08ed3a"


@pytest.fixture
def impatient(monkeypatch):
    for name, value in {"_LOADING_SECONDS": 0.3, "_TOKENS_READ_A_SECOND": 1e9, "_SECONDS_A_TOKEN": 0}.items():
        monkeypatch.setattr(f"guardian.models.backends.ollama.{name}", value)


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(("first", "pause"), [([], 60), ([piece("Hello")], 60), ([], 0.02)])
def test_an_ollama_that_hangs_or_only_trickles_is_given_up_on(ollama, first, pause):
    over = threading.Event()

    def hanging():
        yield from first
        while not over.wait(pause):
            yield piece("")

    ollama.reply = hanging()
    with pytest.raises(UnavailableError, match="stopped waiting"):
        list(reply(ollama.url))
    over.set()


def test_a_reply_without_end_is_cut_off(ollama):
    ollama.reply = iter(lambda: piece("more "), None)
    assert len("".join(reply(ollama.url))) < 1000


@pytest.mark.parametrize(
    "sign", [piece("Hi", "stop") | {"prompt_eval_count": 4096}, {"error": "input exceeds the context length"}]
)
def test_a_prompt_that_ollama_cut_is_a_fault(ollama, sign):
    ollama.reply = [sign]
    with pytest.raises(UnavailableError, match="can read at once"):
        list(reply(ollama.url))
    assert ollama.sent_to("/api/chat")[0]["truncate"] is False


@pytest.mark.parametrize("answer", [b"<html>", b"\xff\xfe\n", 7, None, [], {}, {"message": 3}, "error", ["error"]])
def test_an_answer_that_is_not_ollamas_is_a_message(ollama, answer):
    ollama.reply = [answer]
    with pytest.raises(UnavailableError):
        list(reply(ollama.url))


def test_the_default_model_is_not_pulled_beside_one_that_would_do(ollama):
    with pytest.raises(UnavailableError, match=f"ollama pull {DEFAULT_MODEL}"):
        backend(ollama.url, DEFAULT_MODEL).prepare()
    assert ollama.sent_to("/api/pull") == []


@pytest.mark.parametrize(
    ("trained", "parameters", "variable", "context"),
    [
        (131072, "", "", 8192),
        (2048, "", "", 2048),
        (131072, "", "32768", 32768),
        (131072, "num_ctx  3000", "9999", 3000),
    ],
)
def test_the_context_is_what_the_model_and_ollamas_own_settings_allow(
    ollama, monkeypatch, trained, parameters, variable, context
):
    monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", variable)
    ollama.shown = {"parameters": parameters, "model_info": {"general.architecture": "a", "a.context_length": trained}}
    model = backend(ollama.url)
    model.prepare()
    list(model.complete([Message("user", "Hi")], max_tokens=5, temperature=0))
    assert (model.capabilities.room, ollama.sent_to("/api/chat")[-1]["options"]["num_ctx"]) == (context, context)


def test_ollamas_own_address_and_time_to_keep_a_model_are_honoured(ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama.url.removeprefix("http://"))
    monkeypatch.setenv("OLLAMA_KEEP_ALIVE", "1m")
    assert "".join(reply(ModelSettings().url)) == "Hello there."
    assert "keep_alive" not in ollama.sent_to("/api/chat")[-1]


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(("chunk", "pause"), [(b" ", 0.02), (b"x" * 2**20, 0)])
def test_an_answer_that_trickles_or_floods_with_no_line_end_is_given_up_on(ollama, monkeypatch, chunk, pause):
    monkeypatch.setattr("guardian.models.ollama_catalog._SECONDS", 0.3)
    over = threading.Event()
    ollama.answer = lambda _: (200, {}, iter(lambda: over.wait(pause) or chunk, True))
    for use in (backend(ollama.url).prepare, lambda: next(reply(ollama.url))):
        with pytest.raises(UnavailableError, match="Ollama"):
            use()
    over.set()
