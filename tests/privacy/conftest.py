from tests.web.conftest import api, application, browser, token  # noqa: F401
