"""The `guardian` command and mastodon-mock, as the processes that a user would start."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

PROGRAMS = Path(sys.executable).parent
_PATIENCE_SECONDS = 180  # It only keeps a broken run from hanging.


def wait_for(found):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (result := found()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return result


class Installation:
    """One user's Guardian. Keywords are settings, such as `model__backend`."""

    def __init__(self, home, **settings):
        self.home = home
        at_noon = f"Etc/GMT{time.gmtime().tm_hour - 12:+}"  # So that no test meets the evening or midnight.
        settings = {
            "home": home,
            "timezone": at_noon,
            "model__backend": "none",
            "schedule__enabled": "false",
        } | settings
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("GUARDIAN_", "OLLAMA_"))}
        self.env |= {f"GUARDIAN_{name.upper()}": str(value) for name, value in settings.items()}

    def without_models(self):
        self.env |= {"HF_HUB_CACHE": str(self.home.parent / "no-models"), "HF_HUB_OFFLINE": "1"}
        return self

    def run(self, *arguments, typed=""):
        command = [PROGRAMS / "guardian", *arguments]
        return subprocess.run(
            command, env=self.env, input=typed, capture_output=True, text=True, timeout=_PATIENCE_SECONDS
        )

    def output(self, *arguments, typed=""):
        done = self.run(*arguments, typed=typed)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments, typed=""):
        return json.loads(self.output(*arguments, "--json", typed=typed))

    def failure(self, *arguments, typed=""):
        """The one line that a command which fails must print."""
        done = self.run(*arguments, typed=typed)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1), done.stderr
        return done.stderr

    @contextmanager
    def started(self, *arguments):
        with _started([PROGRAMS / "guardian", *arguments], self.env) as running:
            yield running

    @contextmanager
    def serving(self, *arguments):
        with self.started("serve", "--port", "0", "--no-browser", *arguments) as server:
            server.link, server.url = server.wait_to_print(r"((http://\S+)/enter\S+)\n").groups()
            server.gateway = next(iter(re.findall(r"gateway is at (\S+)\. ", server.printed)), None)
            token = (self.home / "api-token").read_text().strip()
            with _client(f"{server.url}/api/v1", token) as server.api:
                yield server


class _Running:
    def __init__(self, process, log):
        self.process, self._log = process, Path(log.name)

    @property
    def printed(self):
        return self._log.read_text()

    def wait_to_print(self, pattern):
        wait_for(lambda: re.search(pattern, self.printed) or self.process.poll() is not None)
        match = re.search(pattern, self.printed)
        assert match, self.printed
        return match

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(_PATIENCE_SECONDS)


@contextmanager
def _started(command, env=None):
    # A shell starts background jobs with Ctrl-C ignored, and children inherit that unless it is handled here.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as process,
    ):
        signal.signal(signal.SIGINT, before)
        try:
            yield _Running(process, log)
        finally:
            process.kill()


def _client(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=url, headers=headers, timeout=_PATIENCE_SECONDS, trust_env=False)


def settled(api):
    def is_settled():
        status = api.get("status").json()
        assert not status["stalled"], status["problems"]
        return not status["pending"]

    wait_for(is_settled)


class Mastodon:
    """`me` follows `ann`, and does not follow `bo`. Each is a client of the API."""

    def __init__(self, url):
        self.url = url
        self.me, self.ann, self.bo = (_client(f"{url}/api/v1", f"{name}_token") for name in ("me", "ann", "bo"))

    def post(self, text, by=None):
        return (by or self.ann).post("statuses", json={"status": text}).raise_for_status().json()["id"]

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.me.get("instance").is_success


@contextmanager
def mastodon_mock(folder, posts=()):
    """`posts` are ann's, oldest first."""
    seed = [f'[[seed.accounts]]\nusername = "{name}"\naccess_token = "{name}_token"' for name in ("me", "ann", "bo")]
    seed += [f'[[seed.statuses]]\naccount = "ann"\ntext = {json.dumps(text)}' for text in posts]
    config = folder / "mock.toml"
    config.write_text("\n".join([*seed, '[[seed.follows]]\nfollower = "me"\nfollowing = "ann"']))
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = str(spare.getsockname()[1])
    command = [PROGRAMS / "mastodon_mock", "serve", "--config", config, "--in-memory", "--host", "127.0.0.1"]
    with _started([*command, "--port", port]) as running:
        mastodon = Mastodon(f"http://127.0.0.1:{port}")
        with mastodon.me, mastodon.ann, mastodon.bo:
            wait_for(lambda: running.process.poll() is not None or mastodon.is_up())
            assert mastodon.is_up(), running.printed
            yield mastodon
