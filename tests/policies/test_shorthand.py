import pytest

from guardian.web.api.readings import ValueChange
from policies.shorthand import as_text
from policies.values import Description


@pytest.mark.parametrize(
    "exception",
    [
        "climate science",
        "@ana@example.social",
        "ratio 3:2",
        Description("gentle humour", "tone"),
        Description("housing", people=("ana@example.social", "*@town.example"), boosters=("bo",)),
        Description(words=("Zorvan Quill", "#grid"), sites=("gazette.example",), languages=("en", "de")),
        Description(forms=("poll", "video")),
        Description(forms=("reply", "bot"), all_forms=True),
    ],
)
def test_an_exception_is_read_back_as_it_is_shown(exception):
    assert ValueChange(exceptions=[as_text(exception)]).of_reading == {"exceptions": (exception,)}
