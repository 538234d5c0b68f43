import pytest

from policies.values import Reading, Value
from tests.support.gateways import OWNER, Server, gateway_to
from tests.support.mastodon_stub import status


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def publish(server):
    def publish_(*texts, **fields):
        for text in texts:
            status_id = str(max(map(int, server.statuses), default=0) + 1)
            server.statuses[status_id] = status(status_id, text, **fields)

    return publish_


@pytest.fixture
def open_gateway(open_app, server, request):
    """With one value, and the worker going unless `judging` is false. The other keywords are the gateway's settings."""

    def open_(judging=True, to=server, **settings):
        app = open_app(gateway={"wait_seconds": 10 if judging else 0.1} | settings)
        app.accounts.connect(to.url, OWNER)
        app.values.save(Value("", "No football", Reading("fold", "football")))
        if judging:
            app.worker.start()
            request.addfinalizer(app.worker.stop)
        serving = gateway_to(app)
        request.addfinalizer(lambda: serving.__exit__(None, None, None))
        return serving.__enter__()

    return open_
