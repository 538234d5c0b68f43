import pytest
from starlette.responses import Response

from policies.values import Reading, Value
from tests.support.gateways import HOME
from tests.support.pictures import picture_of, screenshot_of, told_eyes
from tests.support.posts import settle


@pytest.fixture
def eyes():
    return told_eyes()


@pytest.fixture
def publish_picture(server, publish):
    def publish_(content):
        path = f"/files/{len(server.answers)}"
        server.answers[path] = lambda _: Response(content)
        publish("Look", media_attachments=[{"type": "image", "preview_url": server.url + path, "description": None}])

    return publish_


def marks(answer):
    return [[each["filter"]["filter_action"] for each in shown.get("filtered", [])] for shown in answer.json()]


def test_a_picture_seen_first_here_is_judged_and_its_words_stand_in_for_alt_text(open_gateway, publish_picture):
    publish_picture(screenshot_of("Market on Sunday"))
    publish_picture(picture_of("football"))
    answer = open_gateway().get(HOME)
    assert marks(answer) == [["warn"], []]
    described = [each["media_attachments"][0]["description"] for each in answer.json()]
    assert described == [None, "Words in the picture, read by Guardian (AI): Market on Sunday"]


def test_a_strict_value_covers_a_post_until_its_picture_is_seen_and_then_a_picture_that_cannot_be(
    open_gateway, publish_picture
):
    publish_picture(picture_of("soup"))
    publish_picture(b"Not a picture")
    gateway = open_gateway(judging=False)
    app = gateway.running.app
    app.values.save(Value("", "No snakes", Reading("fold", "snakes", strict=True)))
    gateway.get(HOME)
    while app.worker._step("work"):
        pass
    assert marks(gateway.get(HOME)) == [["warn"], ["warn"]]
    settle(app)
    answer = gateway.get(HOME)
    assert (marks(answer), [each.get("sensitive") for each in answer.json()]) == ([["blur"], []], [True, None])
