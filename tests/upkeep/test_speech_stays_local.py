"""The real server and command hear and speak, while every connection and every file that is written is recorded."""

import os
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from guardian.speech.recordings import decoded
from tests.support.processes import Installation
from tests.support.sounds import as_wav, encoded, spoken
from tests.upkeep.test_stays_local import RECORDER


@pytest.mark.skipif(sys.platform != "linux", reason="listing another process's sockets needs Linux")
def test_speech_needs_no_network_and_leaves_no_file(tmp_path, real_models):
    real_models.fetch()
    real_models.transcriber.fetch()
    sound = spoken(real_models, "Remind me to buy milk tomorrow.")
    (tmp_path / "note.m4a").write_bytes(encoded(sound, "ipod", "aac"))
    (tmp_path / "sitecustomize.py").write_text(RECORDER)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    guardian = Installation(tmp_path / "home")
    # Nothing in the environment may be what keeps it quiet.
    quieting = ("_PROXY", "_OFFLINE", "_TELEMETRY")
    guardian.env = {name: value for name, value in guardian.env.items() if not name.upper().endswith(quieting)}
    guardian.env |= {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])),
        "CONNECTIONS": str(tmp_path / "connections"),
        "HF_HUB_CACHE": HF_HUB_CACHE,
        # ONNX Runtime's telemetry would keep an id and its queue of reports in one of these.
        **dict.fromkeys(["TMPDIR", "HOME", "XDG_CACHE_HOME"], str(elsewhere)),
    }

    with guardian.serving() as server:
        done = guardian.run("chat", "--audio", tmp_path / "note.m4a")
        assert "milk" in done.stderr
        assert done.stdout.startswith("[AI] Reminder set"), done.stderr
        [reply] = server.api.get("outputs", params={"limit": 1}).json()["items"]
        read = server.api.get(f"outputs/{reply['id']}/speech").raise_for_status().content
        heard = server.api.post("transcriptions", content=as_wav(decoded(read), width=4, channels=4)).json()["text"]
        assert "artificial intelligence" in heard.lower()
        process = psutil.Process(server.process.pid)
        assert {each.raddr.ip for each in process.net_connections() if each.raddr} == {"127.0.0.1"}

    assert set((tmp_path / "connections").read_text().split()) == {urlsplit(server.url).netloc}
    assert [each for each in elsewhere.rglob("*") if each.is_file()] == []
    kept = b"".join(each.read_bytes() for each in guardian.home.rglob("*") if each.is_file())
    assert [each for each in (b"WAVEfmt", b"ftypM4A", heard.encode()) if each in kept] == []
