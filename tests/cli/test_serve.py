import threading

import pytest

from guardian.home import Home
from tests.support.model_servers import OllamaStub
from tests.support.processes import Installation, wait_for


def test_a_second_server_on_one_folder_is_refused_and_the_first_goes_on(guardian):
    with guardian.serving() as server:
        assert "already running" in guardian.failure("serve", "--port", "0", "--no-browser")
        guardian.env["BROWSER"] = "true"
        assert guardian.output("open").startswith(f"{server.url}/enter?code=")


def test_ctrl_c_ends_the_server_quietly_and_what_it_was_told_is_kept(guardian):
    with guardian.serving() as server:
        server.api.post("memories", json={"memories": [{"text": "I moved house"}]})
        assert server.interrupt() == 0
        assert "Traceback" not in server.printed
    assert "I moved house" in guardian.output("memory", "search", "")


class Silent(OllamaStub):
    """Never gets to the end of its first word."""

    def __exit__(self, *fault):
        self.over.set()
        super().__exit__(*fault)

    def __enter__(self):
        self.over = threading.Event()
        self.reply = iter(self.over.wait, True)
        return super().__enter__()


@pytest.fixture
def stuck(tmp_path):
    """A Guardian whose next plan waits for a model that never answers."""
    with Silent("small") as ollama:
        settings = {"model__backend": "ollama", "model__name": "small", "model__url": ollama.url}
        guardian = Installation(tmp_path / "home", **settings).without_models()
        with guardian.serving() as server:
            today = server.api.get("plan/today").json()["date"]
            server.api.post("commitments", json={"title": "Dentist", "day": today, "start": "23:30"}).raise_for_status()
            yield guardian, server, lambda: ollama.sent_to("/api/chat")


def test_ctrl_c_does_not_wait_for_a_model_and_a_waiting_command_is_told(stuck):
    guardian, server, asked = stuck
    with guardian.started("plan") as command:
        wait_for(asked)
        assert server.interrupt() == 0
        assert command.process.wait() == 1
        assert "Guardian was stopped" in command.printed
        assert "Traceback" not in server.printed + command.printed


def test_ctrl_c_ends_a_command_that_waits_for_a_model(stuck):
    guardian, server, asked = stuck
    server.interrupt()
    with guardian.started("plan") as command:
        wait_for(asked)
        assert (command.interrupt(), command.printed.strip()) == (130, "")


def test_commands_follow_the_server_into_the_demo_and_back_and_settings_need_no_restart(guardian):
    own, demo = Home(guardian.home), Home(guardian.home, demo=True)
    del guardian.env["GUARDIAN_SCHEDULE__ENABLED"]
    own.create()
    own.config.write_text("[schedule]\nenabled = false\n")
    with guardian.serving() as server:
        assert server.api.put("demo", json={"enabled": True}).json()["last_sync"] is None
        assert (own.running_server(), demo.running_server()) == (None, server.url)

        server.api.patch("settings", json={"schedule": {"enabled": True}, "web": {"public_url": "guardian.example"}})
        wait_for(lambda: server.api.get("status").json()["last_sync"])
        assert guardian.output("open", "--no-browser").startswith("https://guardian.example/enter?code=")

        with own.lock("serve"):
            assert "already running" in server.api.put("demo", json={"enabled": False}).json()["detail"]
        server.api.put("demo", json={"enabled": False})
        assert (own.running_server(), demo.running_server()) == (server.url, None)
        assert server.interrupt() == 0
        assert "Traceback" not in server.printed
