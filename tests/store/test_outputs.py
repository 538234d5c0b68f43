import pytest


@pytest.fixture
def log(app, now):
    for text in ("Über owls", "Two", "Three"):
        app.store.outputs.append(text, purpose="chat", model="scripted", inputs=[], now=now())
    return app.store.outputs


@pytest.mark.parametrize(
    ("tampering", "found"),
    [
        ("UPDATE outputs SET text = 'Else' WHERE id = 2", "text of entry 2 was changed"),
        ("UPDATE outputs SET model = 'human' WHERE id = 2", "Entry 2 was changed"),
        ("UPDATE outputs SET id = 9 WHERE id = 1", "Entry 2 was changed or moved"),
        ("DELETE FROM outputs WHERE id = 1", "before it was removed"),
        ("DELETE FROM outputs WHERE id = 2", "before it was removed"),
        ("DELETE FROM outputs WHERE id = 3", "newest entries were removed"),
        ("DELETE FROM outputs", "newest entries were removed"),
    ],
)
def test_an_edited_moved_or_removed_entry_is_found_even_after_more_is_logged(app, log, now, tampering, found):
    assert log.verify().fault is None
    app.store.db.rows(tampering)

    assert found in log.verify().fault
    log.append("Four", purpose="chat", model="scripted", inputs=[], now=now())
    assert log.verify().fault


def test_forgetting_a_text_leaves_the_log_whole(log):
    log.blank(["2"])

    assert [each.text for each in log.newest(9)] == ["Three", "", "Über owls"]
    assert (log.generated("2"), log.verify().fault) == (None, None)


@pytest.mark.parametrize("words", ["OWLS", "über"])
def test_the_log_is_searched_whatever_the_case(log, words):
    assert [each.id for each in log.newest(9, containing=words)] == ["1"]
