import pytest
from PIL import Image

from guardian.feed.pictures.decoding import pixels_of
from tests.support.pictures import as_file, drawn_flag, drawn_text
from tests.support.posts import actions


@pytest.fixture
def eyes(real_models):
    return real_models.eyes


def test_a_subject_is_seen_in_another_language_and_only_a_screenshot_has_words(app, post, fold):
    flag, text = post(drawn_flag()), post(drawn_text("The library opens at nine\non Saturdays"))
    fold("crypto")
    assert actions(app, [flag, text]) == ["show", "show"]
    fold("Flaggen")
    assert actions(app, [flag, text]) == ["fold", "show"]
    read = [app.store.posts.get(each).post.pictures[0].words for each in (flag, text)]
    assert read == ["", "The library opens at nine on Saturdays"]
    halves = app.models.eyes.embedder._for_pictures, app.models.eyes.embedder._for_phrases
    assert not all(each.is_loaded for each in halves)


@pytest.mark.parametrize("size", [(1, 1), (3, 3), (4000, 1), (1, 4000)])
def test_a_blank_picture_of_any_shape_has_a_vector_and_no_words(eyes, size):
    pixels = pixels_of(as_file(Image.new("LA", size)))
    assert eyes.reader.lines_in(pixels) == []
    assert (eyes.embedder.embed_pictures([pixels]) ** 2).sum() == pytest.approx(1, abs=1e-3)
