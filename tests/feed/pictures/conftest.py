import pytest

from policies.values import Reading, Value
from tests.support.mastodon_stub import TOKEN, MastodonStub
from tests.support.pictures import attach, told_eyes
from tests.support.posts import settle
from tests.web.conftest import api, application, browser, token  # noqa: F401


@pytest.fixture
def eyes():
    return told_eyes()


@pytest.fixture
def server(app):
    with MastodonStub() as stub:
        stub.scopes = ["read", "write:filters"]
        app.accounts.connect(stub.url, TOKEN)
        yield stub


@pytest.fixture
def post(app, server):
    """Publishes a post with these pictures, syncs, and gives Guardian's id for it."""

    def post_(*pictures, text="Look", settled=True, **fields):
        attached = [each if isinstance(each, dict) else attach(server, each) for each in pictures]
        [status_id] = server.publish(content=f"<p>{text}</p>", media_attachments=attached, **fields)
        app.syncer.sync()
        if settled:
            settle(app)
        return app.store.posts.by_status_ids(server.url, [status_id])[0].id

    return post_


@pytest.fixture
def fold(app):
    def fold_(subject="", **how):
        value = app.values.save(Value("", f"No {subject or how}", Reading("fold", subject, **how)))
        settle(app)
        return value

    return fold_
