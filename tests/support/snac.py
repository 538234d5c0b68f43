"""snac2, a real server with Mastodon's client API, on loopback."""

import json
import re
import socket
import subprocess
from contextlib import closing, contextmanager, suppress

import httpx
from bs4 import BeautifulSoup

from connectors.mastodon.signin import PASTED_CODE
from tests.support.processes import wait_for

_SETTINGS = {
    "protocol": "http",
    "num_threads": 32,  # It delivers each post to itself over HTTP, and stalls if no thread is free to take it.
    "disable_inbox_collection": True,
    "disable_email_notifications": True,
}


class Snac:
    """`me`, `ann` and `sam` are clients of its API, each signed in to the account of that name."""

    def __init__(self, url, passwords):
        self.url, self.passwords = url, passwords
        self.me, self.ann, self.sam = map(self._signed_in, ("me", "ann", "sam"))

    def consent(self, authorize_url, name="me"):
        """Fills in the server's sign-in page, and gives the code that it shows."""
        page = httpx.get(authorize_url, follow_redirects=True, trust_env=False)
        form = BeautifulSoup(page.text, "html.parser").form
        fields = {each["name"]: each.get("value") for each in form.select("input[name]")}
        typed = fields | {"login": name, "passwd": self.passwords[name]}
        return httpx.post(form["action"], data=typed, trust_env=False).raise_for_status().text.strip()

    def post(self, *texts):
        """By ann. Gives their ids once they are in the home timeline of `me`."""
        ids = [self.ann.post("statuses", json={"status": text}).raise_for_status().json()["id"] for text in texts]
        wait_for(lambda: set(ids) <= {each["id"] for each in self.home()})
        return ids

    def delete(self, status_id):
        """With the button on ann's own page, as its API cannot."""
        form = {"id": self.ann.get(f"statuses/{status_id}").json()["uri"], "action": "Delete"}
        httpx.post(f"{self.url}/ann/admin/action", data=form, auth=("ann", self.passwords["ann"]), trust_env=False)
        wait_for(lambda: self.me.get(f"statuses/{status_id}").status_code == 404)

    def home(self):
        return self.me.get("timelines/home", params={"limit": 256}).json()

    def _signed_in(self, name):
        # It closes each connection without saying so.
        once = httpx.Limits(max_keepalive_connections=0)
        client = httpx.Client(base_url=f"{self.url}/api/v1", limits=once, timeout=60, trust_env=False)
        app = client.post("apps", data={"client_name": "Tests", "redirect_uris": PASTED_CODE}).json()
        known = {"client_id": app["client_id"], "redirect_uri": PASTED_CODE}
        code = self.consent(httpx.URL(f"{self.url}/oauth/authorize", params=known | {"response_type": "code"}), name)
        grant = known | {"grant_type": "authorization_code", "code": code, "client_secret": app["client_secret"]}
        token = client.post(f"{self.url}/oauth/token", data=grant).json()["access_token"]
        client.headers["Authorization"] = f"Bearer {token}"
        return client


@contextmanager
def running_snac(program, folder):
    """`me` follows `ann`, and not `sam`. It knows no other server."""

    def run(verb, *arguments, typed=None):
        command = [program, verb, folder, *arguments]
        return subprocess.run(command, input=typed, capture_output=True, text=True, check=True).stdout

    def is_up():
        assert server.poll() is None, "snac has ended."
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/api/v1/instance", trust_env=False).is_success

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url, config = f"http://127.0.0.1:{port}", folder / "server.json"
    run("init", typed=f"127.0.0.1\n{port}\n127.0.0.1:{port}\n\n\n")
    config.write_text(json.dumps(json.loads(config.read_text()) | _SETTINGS))
    passwords = {name: re.search(r"password is (\S+)", run("adduser", name))[1] for name in ("me", "ann", "sam")}
    with subprocess.Popen([program, "httpd", folder], stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(is_up)
            snac = Snac(url, passwords)
            run("follow", "me", f"{url}/ann")
            with closing(snac.me), closing(snac.ann), closing(snac.sam):
                me = snac.me.get("accounts/verify_credentials").json()["id"]
                wait_for(lambda: snac.me.get(f"accounts/{me}/following").json())
                yield snac
        finally:
            server.kill()
