"""A full run of the real server, with the real small models, while every connection is recorded."""

import os
import sys
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub
from tests.support.model_servers import OllamaStub
from tests.support.pictures import attach, drawn_text
from tests.support.processes import Installation, settled

# Python runs this at its start. What is not on loopback is recorded and then fails, as with no network.
RECORDER = """
import os, sys

def record(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        address = arguments[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        address = (*arguments, None)
    else:
        return
    if isinstance(address, tuple):
        with open(os.environ["CONNECTIONS"], "a") as log:
            print(f"{address[0]}:{address[1]}", file=log)
        if address[0] != "127.0.0.1":
            raise OSError("There is no network.")

sys.addaudithook(record)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="listing another process's sockets needs Linux")
def test_a_full_run_reaches_only_ollama_and_the_users_server_and_needs_no_network(tmp_path, real_models):
    real_models.fetch()
    real_models.downloads.folder_of(real_models.eyes.embedder.name)
    (tmp_path / "sitecustomize.py").write_text(RECORDER)
    with OllamaStub("small") as ollama, MastodonStub() as mastodon:
        settings = {"backend": "ollama", "name": "small", "url": ollama.url}
        guardian = Installation(
            tmp_path / "home", schedule__enabled="true", **{f"model__{key}": value for key, value in settings.items()}
        )
        # Nothing in the environment may be what keeps it quiet.
        guardian.env = {
            name: value for name, value in guardian.env.items() if not name.upper().endswith(("_PROXY", "_OFFLINE"))
        }
        paths = filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])
        guardian.env |= {"PYTHONPATH": os.pathsep.join(paths), "CONNECTIONS": str(tmp_path / "connections")}
        mastodon.publish(content='<p>The football final went to penalties <a href="https://far.example">here</a></p>')
        mastodon.publish(card={"url": "https://far.example/a", "title": "Soup", "image": "https://far.example/a.png"})
        screenshot = attach(mastodon, drawn_text("What a football match!\nThree goals in extra time"))
        mastodon.publish(media_attachments=[screenshot])
        mastodon.publish(media_attachments=[attach(mastodon, Answer(302, b"", {"Location": "https://far.example/b"}))])

        with guardian.serving() as server:
            open_sockets = set()

            def call(method, path, **body):
                answer = server.api.request(method, path, json=body or None).raise_for_status()
                settled(server.api)
                # Compiled libraries open sockets behind Python's back, so the system is asked too.
                with suppress(psutil.NoSuchProcess):
                    sockets = psutil.Process(server.process.pid).net_connections()
                    open_sockets.update(each.raddr.ip for each in sockets if each.raddr)
                return answer

            call("PUT", "account", server=mastodon.url, access_token=TOKEN)
            call("POST", "values", statement="No football")
            call("POST", "sync")
            assert len(call("GET", "feed?show=folded").json()["items"]) == 2
            [note] = call("POST", "memories", memories=[{"text": "My sister lives in Porto"}]).json()["items"]
            assert call("GET", "memories?q=Where is my sister?").json()["items"][0]["id"] == note["id"]
            assert call("POST", "chat", message="I had a lovely walk today").json()["reply"]["text"]
            for path in ("reflections", "plan/today", "digest/today"):
                call("POST", path)
            for path in ("export", "doctor", *(f"{server.url}/{page}" for page in ("", "feed", "chat", "settings"))):
                call("GET", path)
            call("DELETE", f"memories/{note['id']}")
            secrets = [TOKEN, (guardian.home / "api-token").read_text().strip()]
            assert not [secret for secret in secrets if secret in server.printed]

    assert ollama.sent_to("/api/chat")
    assert open_sockets == {"127.0.0.1"}
    assert set((tmp_path / "connections").read_text().split()) == {
        urlsplit(each.url).netloc for each in (ollama, mastodon)
    }
