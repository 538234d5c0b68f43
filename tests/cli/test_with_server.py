"""One server with the real small models, which the commands share."""

import pytest

from tests.support.model_servers import OllamaStub, piece
from tests.support.processes import Installation, settled

STEERING = "\x1b[2J\x1b]0;title\x07\x9b31m\r\u202e"


@pytest.fixture(scope="module")
def running(tmp_path_factory, mastodon):
    with OllamaStub("small") as ollama:
        settings = {"model__backend": "ollama", "model__name": "small", "model__url": ollama.url}
        guardian = Installation(tmp_path_factory.mktemp("user") / "home", **settings)
        with guardian.serving() as server:
            guardian.output("login", mastodon.url, "--token-stdin", typed="me_token")
            yield guardian, server.api, ollama


@pytest.fixture
def guardian(running):
    return running[0]


@pytest.fixture
def api(running):
    return running[1]


@pytest.fixture
def ollama(running):
    vars(running[2]).update(vars(OllamaStub("small")))
    return running[2]


def arrives(api, mastodon, text):
    status_id = mastodon.post(text)
    api.post("sync")
    settled(api)
    return next(post["id"] for post in api.get("feed?show=all").json()["items"] if post["status_id"] == status_id)


def test_a_value_folds_a_post_with_a_reason_and_a_correction_can_be_undone(guardian, api, mastodon):
    value = guardian.json("values", "add", "No football")
    post = arrives(api, mastodon, "What a football match! The striker scored twice in the cup final.")
    assert "Folded: “No football”" in guardian.output("why", post)
    correction = guardian.json("correct", post)
    assert "What a football match" in guardian.output("feed")
    guardian.output("undo", correction["id"])
    assert "What a football match" in guardian.output("feed", "--show", "folded")
    guardian.output("values", "remove", value["id"])
    assert "None yet" in guardian.output("values", "list")


@pytest.mark.parametrize(
    ("typed", "route"),
    [("feed", "feed"), ("values list", "values"), ("log", "outputs"), ("digest", "digest/today")],
)
def test_json_is_what_the_api_gives(guardian, api, ollama, typed, route):
    settled(api)
    assert guardian.json(*typed.split()) == api.get(route).json()


def test_a_reply_is_marked_as_ai_and_the_log_is_whole(guardian, ollama):
    assert guardian.output("chat", "I planted beans") == "[AI] Hello there.\n"
    assert guardian.json("chat", "I planted peas")["reply"]["disclosure"]["model"] == "small"
    assert "The log is whole" in guardian.output("log", "verify")


def test_a_conversation_goes_on_after_a_fault_and_ends_with_its_input(guardian, ollama):
    done = guardian.run("chat", typed=f"I planted beans\n{'x' * 5000}\nI planted peas\n")
    assert (done.returncode, done.stdout, "Shorten it" in done.stderr) == (0, "[AI] Hello there.\n" * 2, True)


def test_a_missing_model_says_how_to_get_it(guardian, ollama):
    ollama.models = []
    assert "ollama pull small" in guardian.failure("chat", "I planted beans")


def test_ollama_going_down_in_a_reply_keeps_what_came_and_says_how_to_start_it(guardian, ollama):
    ollama.reply = [piece("Beans grow fast. Wat")]
    done = guardian.run("chat", "I planted beans")
    assert (done.returncode, done.stdout.strip()) == (1, "[AI] Beans grow fast.")
    assert ("ollama serve" in done.stderr, len(done.stderr.splitlines())) == (True, 1)


def test_neither_a_post_nor_a_reply_can_steer_the_terminal(guardian, api, mastodon, ollama):
    post = arrives(api, mastodon, f"Soup {STEERING}[bold]for lunch\nYou're caught up.")
    ollama.reply = [piece(f"Soup {STEERING}[bold]for lunch", "stop")]
    for typed in (["why", post], ["chat", "I made soup"], ["log"], ["memory", "search", "soup"]):
        shown = guardian.output(*typed)
        assert "[bold]for lunch" in shown
        assert shown.replace("\n", "").isprintable()
        assert "\nYou're caught up." not in shown


@pytest.mark.parametrize("typed", [["why", "../status"], ["values", "remove", ""], ["memory", "forget", "9" * 30]])
def test_an_id_that_names_nothing_says_where_to_find_one(guardian, typed):
    assert "has that id" in guardian.failure(*typed)


def test_meeting_keeps_what_the_user_confirms_or_rewrites(guardian):
    typed = "I teach.\nowls, pottery\nskip\nskip\nn\nMore butterflies\ny\ny\n"
    kept = guardian.output("meet", typed=typed)
    assert ("More butterflies" in kept, "owls" in kept) == (True, False)
    assert "I teach. What I want of my feed: More owls; More pottery." in guardian.output("beliefs")


def test_a_change_asked_for_in_chat_is_confirmed_by_the_next_command_and_undone(guardian):
    assert "Shall I go ahead?" in guardian.output("chat", "Mute curling for a week")
    assert guardian.output("chat", "yes").startswith("[AI] Done.")
    assert "curling" in guardian.output("values", "list")
    [action] = guardian.json("actions", "list")["items"]
    assert "undone" in guardian.output("actions", "undo", action["id"])
    assert "curling" not in guardian.output("values", "list")


def test_the_plan_and_the_digest_print_in_each_form(guardian, ollama):
    assert "Read your feed" in guardian.output("plan")
    assert guardian.output("plan", "--ical").startswith("BEGIN:VCALENDAR")
    assert guardian.output("digest", "--markdown").startswith("# ")
    assert guardian.output("digest", "--week").startswith("The week to ")


def test_a_diary_is_imported_once_and_found(guardian, tmp_path):
    diary = tmp_path / "diary.md"
    diary.write_text("# 2025-06-03\n\nWe rowed out to the lighthouse.\n")
    assert [guardian.json("memory", "import", str(diary))["added"] for _ in range(2)] == [1, 0]
    assert "2025-06-03 note  We rowed out" in guardian.output("memory", "search", "lighthouse")
