import pytest

from connectors.errors import InputError
from connectors.mastodon.address import server_origin


@pytest.mark.parametrize(
    "typed",
    [
        "social.example",
        " https://Social.Example/ \n",
        "@me@social.example",
        "me@Social.Example",
        "@social.example",
        "https://social.example:443/@me/1234?x=1",
        "social.example/@you@far.example",
        "<social.example.>",
        "“social.example”",
        "\u200bsocial.example",
    ],
)
def test_every_spelling_of_a_server_is_the_same_server(typed):
    assert server_origin(typed) == "https://social.example"


def test_a_name_in_another_script_is_a_server_too():
    assert server_origin("Bücher.example") == "https://xn--bcher-kva.example"


def test_plain_http_is_for_this_machine_only():
    assert server_origin("http://social.example") == "https://social.example"
    assert server_origin("localhost:3000") == "http://localhost:3000"
    assert server_origin("http://[::1]:3000/") == "http://[::1]:3000"


@pytest.mark.parametrize("typed", ["", "@", "my server", "ftp://social.example", "a.example:99999", "[", "\ud83d"])
def test_what_is_no_address_is_refused_with_an_example(typed):
    with pytest.raises(InputError, match=r"such as mastodon\.social"):
        server_origin(typed)
