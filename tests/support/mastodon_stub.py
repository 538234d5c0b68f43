"""A small Mastodon on loopback, with what mastodon-mock lacks: the cap, late posts, odd ids and a real PKCE check."""

import base64
import hashlib
import itertools
import json
import socket
import threading
from collections import defaultdict, namedtuple
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

TOKEN = "stub-token"
HOME = "/api/v1/timelines/home"
Answer = namedtuple("Answer", "code body headers", defaults=({"error": "No."}, {}))
Call = namedtuple("Call", "path params token method", defaults=("GET",))
HANG_UP = Answer(0)
_REACTIONS = {
    "favourite": ("favourited", "write:favourites"),
    "reblog": ("reblogged", "write:statuses"),
    "bookmark": ("bookmarked", "write:bookmarks"),
}


def account(name):
    return {"id": f"id-{name}", "acct": name if "@" in name else f"{name}@far.example"}


def status(status_id, text="Hello", *, by="ann", **fields):
    return {"id": status_id, "content": f"<p>{text}</p>", "account": account(by), "visibility": "public"} | fields


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


class MastodonStub:
    """Timelines are kept newest first. `answers` replaces a path's answer for good, and `fail` for a while."""

    def __init__(self):
        self.timelines, self.statuses, self.lists = {"home": []}, {}, {}
        self.answers, self.calls, self.me = {}, [], "1"
        self.cap, self.page_size, self.links, self.pkce, self.make_id = 800, 40, True, True, str
        self.scopes, self.tells_scopes = ["read"], True
        self.following, self.mutes, self.blocks, self.domain_blocks, self.exclusive = [], [], [], [], set()
        self.notifications, self.own = [], []
        self.filters_by_account = defaultdict(dict)
        self._numbers, self._faults, self._codes = itertools.count(1), [], {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def filters(self):
        return self.filters_by_account[self.me]

    def add_filter(self, title, *keywords, **fields):
        made = {"id": f"f{next(self._numbers)}", "title": title, "context": ["home"], "filter_action": "warn"}
        made |= {"expires_at": None, "keywords": [{"keyword": each} for each in keywords], "statuses": []} | fields
        return self.filters.setdefault(made["id"], made)

    def publish(self, count=1, *, to="home", depth=0, **fields):
        """Gives the ids, oldest first. `depth` puts them below that many entries."""
        ids = [self.make_id(next(self._numbers)) for _ in range(count)]
        for each in ids:
            self.statuses[each] = status(each, f"Post {each}") | fields
            self.timelines.setdefault(to, []).insert(depth, self.statuses[each])
        return ids

    def mention(self, text="Are you there?", *, by="stranger", **fields):
        """A post that reaches the user only as a notification. Gives its id."""
        made = status(self.make_id(next(self._numbers)), text, by=by, mentions=[{"id": self.me}]) | fields
        self.statuses[made["id"]] = made
        told = {"id": f"n{made['id']}", "type": "mention", "created_at": made.get("created_at"), "status": made}
        self.notifications.insert(0, told)
        return made["id"]

    def write(self, reply_to=None, **fields):
        """A post of the user's own, which is not in Home."""
        me = {"id": self.me, "acct": f"user{self.me}"}
        self.own.insert(0, status(self.make_id(next(self._numbers)), account=me, in_reply_to_id=reply_to) | fields)

    def edit(self, status_id, text):
        self.statuses[status_id]["content"] = f"<p>{text}</p>"

    def delete(self, status_id):
        gone = self.statuses.pop(status_id)
        self.timelines["home"][:] = [each for each in self.timelines["home"] if each is not gone]
        self.notifications = [each for each in self.notifications if each.get("status") is not gone]

    def fail(self, answer, *, after=0, times=1):
        """Spoils pages of the home timeline, once `after` more have been served. It replaces any earlier plan."""
        self._faults = [None] * after + [answer] * times

    def consent(self, authorize_url):
        """Plays the user in the browser, and gives the code."""
        code = f"code-{next(self._numbers)}"
        self._codes[code] = parse_qs(urlsplit(authorize_url).query)
        return code

    def answer(self, call):
        self.calls.append(call)
        path, params = call.path, call.params
        if path in self.answers:
            return self.answers[path]
        match path.strip("/").split("/"):
            case ["api", "v1", "instance"]:
                return Answer(200, {"version": "4.4.0"})
            case [".well-known", "oauth-authorization-server"] if self.pkce:
                return Answer(200, {"code_challenge_methods_supported": ["S256"]})
            case ["api", "v1", "apps"]:
                return Answer(200, {"client_id": "client", "client_secret": "secret"})
            case ["oauth", "token"]:
                return self._exchange(params)
            case ["api", *_] if call.token != f"Bearer {TOKEN}":
                return Answer(401)
            case ["api", "v1", "accounts", "verify_credentials"]:
                return Answer(200, {"id": self.me, "acct": f"user{self.me}"})
            case ["api", "v1", "apps", "verify_credentials"]:
                return Answer(200, {"scopes": self.scopes} if self.tells_scopes else {})
            case ["api", "v2", "filters", *rest]:
                return self._filter_call(call, rest)
            case ["api", "v1", "statuses", status_id, action]:
                return self._react(status_id, action)
            case ["api", "v1", "notifications"]:
                return self._page(self.notifications, params.get("max_id"))
            case ["api", "v1", "accounts", self.me, "statuses"]:
                return self._page(self.own, params.get("max_id"))
            case ["api", "v1", "lists"]:
                lists = [{"id": key, "title": title} for key, title in self.lists.items()]
                return Answer(200, [each | {"exclusive": each["id"] in self.exclusive} for each in lists])
            case ["api", "v1", *_, "following" | "mutes" | "blocks" | "domain_blocks" as name]:
                return self._people(name, int(params.get("max_id", [0])[0]))
            case ["api", "v1", "timelines", *name] if "/".join(name) in self.timelines:
                fault = self._faults.pop(0) if path == HOME and self._faults else None
                return fault or self._page(self.timelines["/".join(name)], params.get("max_id"))
            case ["api", "v1", "statuses"]:
                return Answer(200, [self.statuses[each] for each in params["id[]"][:20] if each in self.statuses])
            case ["api", "v1", "statuses", status_id] if status_id in self.statuses:
                return Answer(200, self.statuses[status_id])
        return Answer(404)

    def _page(self, timeline, max_id):
        start = [each.get("id") for each in timeline].index(max_id[0]) + 1 if max_id else 0
        page = timeline[: self.cap][start : start + self.page_size]
        link = page and self.links and f'<{self.url}/api/v1/timelines/x?max_id={page[-1].get("id")}>; rel="next"'
        return Answer(200, list(map(self._with_filters, page)), {"Link": link} if link else {})

    def _people(self, name, start):
        """Each of these lists holds names as in `status`, or domains, the latest first."""
        listed = getattr(self, name)
        page = [each if name == "domain_blocks" else account(each) for each in listed[start : start + 80]]
        link = {"Link": f'<{self.url}/api/v1/{name}?max_id={start + 80}>; rel="next"'}
        return Answer(200, page, link if len(listed) > start + 80 else {})

    def _with_filters(self, shown):
        ids = {shown.get("id"), (shown.get("reblog") or {}).get("id")}
        matching = [each for each in self.filters.values() if ids & {one["status_id"] for one in each["statuses"]}]
        return shown | {"filtered": [{"filter": each} for each in matching]} if matching else shown

    def _may(self, scope):
        return "write" in self.scopes or scope in self.scopes

    def _react(self, status_id, action):
        field, scope = _REACTIONS[action.removeprefix("un")]
        if not self._may(scope):
            return Answer(403)
        if status_id not in self.statuses:
            return Answer(404)
        self.statuses[status_id][field] = not action.startswith("un")
        return Answer(200, self.statuses[status_id])

    def _filter_call(self, call, path):
        if call.method != "GET" and not self._may("write:filters"):
            return Answer(403)
        sent = {name: values[0] for name, values in call.params.items()}
        settings = {"context": call.params.get("context"), "filter_action": sent.get("filter_action")}
        match [call.method, *path]:
            case ["GET"]:
                return Answer(200, list(self.filters.values()))
            case ["POST"]:
                return Answer(200, self.add_filter(sent["title"], **settings))
            case ["PUT", filter_id] if filter_id in self.filters:
                self.filters[filter_id] |= settings | {"title": sent["title"], "expires_at": None}
                return Answer(200, self.filters[filter_id])
            case ["DELETE", filter_id] if self.filters.pop(filter_id, None):
                return Answer(200, {})
            case ["DELETE", "statuses", entry_id]:
                for each in self.filters.values():
                    each["statuses"] = [entry for entry in each["statuses"] if entry["id"] != entry_id]
                return Answer(200, {})
            case ["POST", filter_id, "statuses"] if filter_id in self.filters:
                entries, status_id = self.filters[filter_id]["statuses"], sent["status_id"]
                if status_id not in self.statuses or status_id in [entry["status_id"] for entry in entries]:
                    return Answer(422)
                entries.append({"id": f"e{next(self._numbers)}", "status_id": status_id})
                return Answer(200, entries[-1])
        return Answer(404)

    def _exchange(self, params):
        asked = self._codes.pop(params["code"][0], None)
        proof = [
            base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
            for verifier in params.get("code_verifier", [])
        ]
        agreed = asked and proof == asked.get("code_challenge", []) and params["redirect_uri"] == asked["redirect_uri"]
        return Answer(200, {"access_token": TOKEN}) if agreed and params["client_secret"] == ["secret"] else Answer(400)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, form = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        if self.headers["Content-Type"] == "application/json":
            form = urlencode(json.loads(form), doseq=True)
        call = Call(
            unquote(url.path).rstrip("/"), parse_qs(url.query or form), self.headers["Authorization"], self.command
        )
        answer = self.server.stub.answer(call)
        if answer is HANG_UP:
            return
        if callable(answer):  # It gives the raw bytes, piece by piece.
            with suppress(ConnectionError):
                for piece in answer():
                    self.wfile.write(piece)
            return
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.code)
        for name, value in {"Content-Length": len(body), **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass
