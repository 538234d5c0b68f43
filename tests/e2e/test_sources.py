from tests.support.processes import Installation


def test_lists_hashtags_edits_and_deletions_reach_the_feed(tmp_path, mastodon):
    guardian = Installation(tmp_path / "home").without_models()
    bo = mastodon.bo.get("accounts/verify_credentials").json()["id"]
    neighbours = mastodon.me.post("lists", json={"title": "Neighbours"}).json()["id"]
    edited, deleted = mastodon.post("Soup for lunch"), mastodon.post("Sent by mistake")
    mastodon.post("First frost on the #gardens", by=mastodon.bo)
    mastodon.post("The bins go out tonight", by=mastodon.bo)

    def synced():
        guardian.output("sync")
        return {post["text"] for post in guardian.json("feed", "--show", "all")["items"]}

    with guardian.serving():
        guardian.output("login", mastodon.url, "--token-stdin", typed="me_token")
        assert synced() == {"Soup for lunch", "Sent by mistake"}

        mastodon.ann.put(f"statuses/{edited}", json={"status": "Stew for lunch"}).raise_for_status()
        mastodon.ann.delete(f"statuses/{deleted}").raise_for_status()
        guardian.output("sources", "add", "#Gardens")
        assert synced() == {"Stew for lunch", "First frost on the #gardens"}

        mastodon.me.post(f"accounts/{bo}/follow").raise_for_status()
        mastodon.me.post(f"lists/{neighbours}/accounts", json={"account_ids": [bo]}).raise_for_status()
        # Otherwise the post would come by the home timeline too.
        only_home = {
            "match": {"path": "/api/v1/timelines/home"},
            "effect": {"type": "status", "status": 200, "body": []},
        }
        mastodon.me.post("_mock/faults", json=only_home).raise_for_status()
        guardian.output("sources", "add", "neighbours")
        assert "The bins go out tonight" in synced()
