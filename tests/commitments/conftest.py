from tests.web.conftest import api, application, browser, stranger, token  # noqa: F401
