from tests.support.posts import settle


def texts(api, **query):
    return [each["text"] for each in api.get("/memories", params=query).json()["items"]]


def test_a_file_is_imported_once_and_its_indexing_can_be_followed(api, app):
    file = {"name": "diary.md", "text": "# 2026-01-05\nSnow.\n\nMore snow."}
    answers = [api.post("/memory-imports", json=file).json() for _ in range(2)]
    assert [(each["added"], each["known"], each["undated"]) for each in answers] == [(2, 0, 0), (0, 2, 0)]
    assert api.get("/memory-index").json()["indexed"] == 0
    settle(app)

    assert api.get("/memory-index").json() == {"embedder": "memory-words", "indexed": 2, "total": 2}


def test_memories_are_listed_and_searched_by_day_and_kind(api):
    api.post("/memories", json={"memories": [{"text": "Old snow", "at": "2026-01-05T23:59"}, {"text": "New snow"}]})
    api.post("/values", json={"statement": "No snow"})

    assert texts(api, day="2026-01-05") == texts(api, day="2026-01-05", q="snow") == ["Old snow"]
    assert texts(api, kind="value") == texts(api, kind="value", q="snow") == ["No snow"]
    assert texts(api, day="today", kind="note") == ["New snow"]
    assert [api.get("/memories", params={name: "soon"}).status_code for name in ("day", "kind")] == [422, 422]


def test_a_memory_is_edited_and_shown_with_its_parts_and_its_tree(api):
    [memory] = api.post("/memories", json={"memories": [{"text": "Snwo"}]}).json()["items"]
    path = f"/memories/{memory['id']}"

    assert api.patch(path, json={"text": " "}).status_code == 422
    assert api.patch(path, json={"text": "Snow"}).json() == memory | {"text": "Snow"}
    assert api.get(f"{path}/tree").json() == {"memory": api.get(path).json(), "evidence": []}
    assert api.get("/memories", params={"q": "snow"}).json()["items"][0]["parts"]["words"] == 1
