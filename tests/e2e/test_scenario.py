"""The whole product, with mastodon-mock over HTTP, the real small models and a real Ollama."""

from tests.support.processes import settled, wait_for

POLITICS = "The government lost the vote in parliament, and the opposition is calling for an election."
BIRDS = "Went birdwatching at dawn and saw a kingfisher and two herons."
SOUP = "Made leek and potato soup for lunch."


def posts(api):
    return {post["status_id"]: post for post in api.get("feed?show=all").json()["items"]}


def verdict(post):
    return post["verdict"]["action"], [reason["value_id"] for reason in post["verdict"]["reasons"][:1]]


def test_from_signing_in_over_a_restart_to_the_days_digest(guardian, mastodon):
    politics, birds, soup = map(mastodon.post, [POLITICS, BIRDS, SOUP])
    with guardian.serving() as server:
        assert guardian.json("login", mastodon.url, typed="mockcode_me\n")["acct"] == "me"
        less, more = (guardian.json("values", "add", text)["id"] for text in ("No politics", "More birdwatching"))
        assert guardian.json("sync")["fetched"] == 3
        settled(server.api)
        feed = posts(server.api)
        assert [verdict(feed[each]) for each in (politics, birds, soup)] == [
            ("fold", [less]),
            ("raise", [more]),
            ("show", []),
        ]
        assert feed[politics]["verdict"]["reasons"][0]["evidence"] in POLITICS

        reply = guardian.json("chat", "My sister Ana lives in Lisbon.")["reply"]
        assert reply["disclosure"].items() >= {"ai_generated": True, "model": "smollm2:135m"}.items()
        [told] = [each["id"] for each in server.api.get("memories").json()["items"] if each["kind"] == "chat"]
        assert server.interrupt() == 0
        assert "Traceback" not in server.printed

    guardian.env |= {"GUARDIAN_SCHEDULE__ENABLED": "true", "GUARDIAN_SCHEDULE__SYNC_SECONDS": "2"}
    with guardian.serving() as server:
        settled(server.api)
        assert told in guardian.json("chat", "Where does my sister live?")["memories"]
        assert guardian.output("chat", "Are you a real person?").startswith("[AI] No")

        later = mastodon.post("The prime minister has resigned, and the parties are arguing over a new coalition.")
        wait_for(lambda: later in posts(server.api))
        settled(server.api)
        digest = server.api.get("digest/today").json()
        assert digest["counts"] == {"posts": 4, "raised": 1, "shown": 1, "folded": 2, "unjudged": 0}
        assert [post["status_id"] for post in digest["posts"]] == [birds]
        # So small a model may write nothing that passes the checks, but every try is in the log.
        logged = server.api.get("outputs").json()["items"]
        assert "digest" in [entry["purpose"] for entry in logged]
        assert reply["log_id"] in [entry["id"] for entry in logged]
        assert "The log is whole" in guardian.output("log", "verify")
        assert "Traceback" not in server.printed
