"""An Ollama and a Hugging Face hub on loopback, for what the real ones cannot be made to do."""

import hashlib
import json
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def closed_port():
    """The address of a loopback port that is held, so that nothing else can listen on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class _Server:
    """`answer` gives a status, headers and the body's parts."""

    def __enter__(self):
        stub, self.requests = self, []

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                path = self.path.partition("?")[0]
                stub.requests.append((path, json.loads(sent or "null")))
                status, headers, parts = stub.answer(path)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(ConnectionError):
                    for part in () if self.command == "HEAD" else parts:
                        self.wfile.write(part if isinstance(part, bytes) else json.dumps(part).encode() + b"\n")

            do_GET = do_HEAD = do_POST = respond

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def sent_to(self, path):
        return [body for each, body in self.requests if each == path]


def piece(text, done_reason=None):
    return {"message": {"role": "assistant", "content": text}, "done": bool(done_reason), "done_reason": done_reason}


class OllamaStub(_Server):
    def __init__(self, *names):
        self.models = [{"name": name, "size": 10**9} for name in names]
        self.reply, self.pull, self.shown = [piece("Hello "), piece("there.", "stop")], [], {}

    def answer(self, path):
        """`reply` may be a function of the request. Otherwise Guardian's trial sum gets a plain answer."""
        if path == "/api/chat":
            sent = self.requests[-1][1]
            is_trial = "2 + 3" in sent["messages"][-1]["content"]
            return (
                200,
                {},
                self.reply(sent) if callable(self.reply) else [piece("5", "stop")] if is_trial else self.reply,
            )
        if path == "/api/pull" and {"status": "success"} in self.pull:
            self.models.append({"name": self.requests[-1][1]["model"]})
        return (
            200,
            {},
            {"/api/tags": [{"models": self.models}], "/api/show": [self.shown], "/api/pull": self.pull}[path],
        )


class HubStub(_Server):
    """Has one model, `some/model`. A file named in `broken` is answered with an error."""

    COMMIT, UNKNOWN_COMMIT = "a" * 40, "b" * 40

    def __init__(self, files):
        self.files, self.broken = files, set()

    def answer(self, path):
        if self.UNKNOWN_COMMIT in path:
            return 404, {"X-Error-Code": "RevisionNotFound"}, [{"error": "Invalid rev id"}]
        name = path.partition(f"/resolve/{self.COMMIT}/")[2]
        if "/some/model" not in path:
            return 404, {"X-Error-Code": "RepoNotFound"}, []
        if name in self.broken:
            return 403, {}, []
        if name:
            content = self.files[name]
            return 200, {"Content-Length": len(content), "ETag": _oid(content), "X-Repo-Commit": self.COMMIT}, [content]
        if "/tree/" in path:
            tree = [
                {"type": "file", "path": each, "size": len(data), "oid": _oid(data)}
                for each, data in self.files.items()
            ]
            return 200, {}, [tree]
        return 200, {}, [{"id": "some/model", "sha": self.COMMIT}]


def _oid(content):
    return hashlib.sha1(content).hexdigest()
