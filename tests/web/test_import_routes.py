from tests.support.diaries import stored


def upload(api, files, **query):
    return api.post("/memory-uploads", params=query, files=[("files", each) for each in files.items()])


def test_thousands_of_files_are_one_import_that_can_be_removed_and_made_again(api, app):
    files = {f"Vault/{number}.md": f"Note {number}.".encode() for number in range(1100)}
    done = upload(api, files).json()
    [listed] = api.get("/memory-imports").json()["items"]
    assert (listed["id"], listed["name"], listed["files"], done["added"]) == (done["id"], "Vault", 1100, 1100)

    forgotten = app.memory.newest(1)[0].id
    api.delete(f"/memories/{forgotten}")
    assert api.delete(f"/memory-imports/{done['id']}").status_code == 204
    assert (stored(app), api.get("/memory-imports").json()["items"]) == ([], [])
    assert upload(api, files, preview=True).json()["added"] == 1099


def test_only_an_import_is_removed_as_one(api):
    [note] = api.post("/memories", json={"memories": [{"text": "Snow"}]}).json()["items"]

    assert api.delete(f"/memory-imports/{note['id']}").status_code == 404
    assert api.get(f"/memories/{note['id']}").status_code == 200


def test_an_upload_with_no_file_is_explained(api):
    assert "No file was sent" in api.post("/memory-uploads", json={"files": []}).json()["detail"]
