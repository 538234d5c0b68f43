from tests.support.mastodon_stub import TOKEN, MastodonStub


def test_a_message_is_saved_read_behind_its_warning_answered_and_taken_off(guardian):
    with MastodonStub() as mastodon, guardian.serving() as server:
        mastodon.mention("The results are in", visibility="direct", spoiler_text="Health")
        server.api.put("account", json={"server": mastodon.url, "access_token": TOKEN})
        server.api.post("sync")
        [post] = [each["id"] for each in server.api.get("feed?show=all").json()["items"]]

        assert "Saved" in guardian.output("save", post)
        covered = guardian.output("saved")
        assert ("| Health" in covered, "results" in covered) == (True, False)
        assert "| The results are in" in guardian.output("saved", "--uncover")

        assert guardian.json("answered", post) == {"waiting": False}
        assert "waits for your answer again" in guardian.output("answered", post, "--undo")

        assert "No longer saved" in guardian.output("unsave", post)
        assert "Nothing is saved" in guardian.output("saved")
