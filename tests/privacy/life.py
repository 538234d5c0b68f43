"""A user's days with Guardian, over HTTP alone, and every place where a word of theirs could show."""

import io
import re
from zipfile import ZipFile

from bs4 import BeautifulSoup

from tests.support.fakes import ScriptedModel
from tests.support.mastodon_stub import TOKEN
from tests.support.notes import files_with
from tests.support.posts import settle
from tests.support.talk import unmarked

API = "/api/v1"
MARKER = re.compile(r"qz[a-z]{10}", re.IGNORECASE)
# Where the ids for each parameter of a path are listed. A route with a new parameter fails the test until it is here.
_LISTED_AT = {
    "memory_id": "/memories",
    "post_id": "/feed?show=all",
    "log_id": "/outputs",
    "correction_id": "/corrections",
    "import_id": "/memory-imports",
}
_QUERIES = ("", "format=markdown", "show=all", "show=folded")
_KEPT_APART = "/town|/speech-models"
"""Towns never open the record, which tests/town shows."""
_NOT_OF_THE_RECORD = ("/doctor", "/settings/health", "/export")


class Parrot(ScriptedModel):
    """Repeats every marker that it is shown, as the leakiest model would."""

    def complete(self, messages, **options):
        shown = dict.fromkeys(MARKER.findall(" ".join(message.content for message in messages)))
        self.replies = [f"You care for garden {' '.join(list(shown)[-12:])}."]
        return super().complete(messages, **options)


class Life:
    def __init__(self, app, http, server, now):
        self.app, self.http, self.server, self.now = app, http, server, now
        self.days = [app.clock.today()]
        self.call("PUT /account", server=server.url, access_token=TOKEN)

    def call(self, route, **body):
        method, path = route.split(" ")
        answer = self.http.request(method, API + path, json=body or None)
        assert answer.is_success, (route, answer.text)
        settle(self.app)
        return answer.json() if answer.content else None

    def listed(self, path):
        return self.call(f"GET {path}{'&' if '?' in path else '?'}limit=200")["items"]

    def say(self, *messages):
        return [self.call("POST /chat", message=unmarked(message)) for message in messages][-1]

    def state(self, statement):
        return self.call("POST /values", statement=statement)["id"]

    def publish(self, text, **fields):
        """Gives its id on the server, and Guardian's."""
        [status_id] = self.server.publish(content=f"<p>{text}</p>", **fields)
        self.sync()
        return status_id, next(each["id"] for each in self.listed("/feed?show=all") if each["status_id"] == status_id)

    def sync(self):
        self.now.advance(minutes=1)
        self.call("POST /sync")

    def memory_with(self, word, kind):
        return next(each["id"] for each in self.listed(f"/memories?kind={kind}") if word in each["text"].lower())

    def forget(self, word, kind):
        self.call(f"DELETE /memories/{self.memory_with(word, kind)}")

    def sleep(self, days=1):
        for _ in range(days):
            self.now.advance(days=1)
            self.days.append(self.app.clock.today())
            self.sync()

    def back_up(self):
        """As an upgrade does."""
        self.app.home.backups.mkdir(exist_ok=True)
        self.app.store.db.rows("VACUUM INTO ?", str(self.app.home.backups / "guardian-format-0.db"))

    def stored_in(self, word):
        """Lines of a new export, and files of the folder. A word index may keep a word without its first letters."""
        with ZipFile(io.BytesIO(self.http.get(f"{API}/export").content)) as export:
            lines = [f"{name}: {line}" for name in export.namelist() for line in export.read(name).splitlines()]
        return [line for line in lines if word in line.lower()] + files_with(self.app, word[4:-1])

    def passed_on(self):
        """The digests in each form, and what a feed reader gets."""
        digests = [f"/digest/{day}{week}" for day in self.days for week in ("", "/week")]
        paths = [*digests, *(f"{path}?format=markdown" for path in digests), "/digest.atom", "/raised.atom"]
        return self._read([*(API + path for path in paths), "/week"])

    def shown(self, *searched):
        """What each route that only reads gives, and each page that can be reached by links."""
        ids = {name: [each["id"] for each in self.listed(path)] for name, path in _LISTED_AT.items()}
        ids |= {
            "date": self.days,
            "uid": [each["uid"] for each in self.listed("/commitments?show=all")],
            "value_id": range(1, 2 + self.app.store.db.scalar("SELECT max(id) FROM stated_values")),
        }
        paths = []
        for path, methods in self.http.get("/openapi.json").json()["paths"].items():
            if "get" in methods and not path.endswith(_NOT_OF_THE_RECORD) and not re.search(_KEPT_APART, path):
                takes = {each["name"] for each in methods["get"].get("parameters", ())}
                queries = [each for each in _QUERIES if not each or each.partition("=")[0] in takes]
                queries += [f"q={word}" for word in searched if "q" in takes]
                name = re.search(r"{(\w+)}", path)
                filled = [path.replace(name[0], str(each)) for each in ids[name[1]]] if name else [path]
                paths += [f"{each}?{query}{'&limit=200' * ('limit' in takes)}" for each in filled for query in queries]
        return self._read(paths) | self._pages()

    def _pages(self):
        pages, waiting = {}, {"/", *(f"/?day={day}" for day in self.days)}
        while waiting:
            pages |= (read := self._read(waiting))
            links = (
                each["href"] for text in read.values() for each in BeautifulSoup(text, "html.parser")("a", href=True)
            )
            inside = {each.partition("#")[0] for each in links if re.fullmatch(r"/(?!api/)[^?]*(\?show=\w+)?", each)}
            waiting = {each for each in inside if not re.search(_KEPT_APART, each)}
            waiting -= {*pages, *_NOT_OF_THE_RECORD}
        return pages

    def _read(self, paths):
        answers = {path: self.http.get(path) for path in paths}
        assert [path for path, answer in answers.items() if answer.status_code == 500] == []
        return {path: answer.text.lower() for path, answer in answers.items()}
