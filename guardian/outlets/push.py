"""A plain POST to the push service that the user has named, in the form that ntfy takes."""

from urllib.parse import urlsplit

from connectors.errors import UnavailableError
from connectors.mastodon.address import is_loopback

_SECONDS = 10


def push(url: str, heading: str, text: str) -> None:
    """The heading goes in a header, so it must be Guardian's own words. A fault names no secret part of the URL."""
    import httpx

    host, headers = urlsplit(url).hostname or "", {"Title": heading, "Content-Type": "text/plain; charset=utf-8"}
    try:
        with httpx.stream(
            "POST", url, content=text.encode(), headers=headers, timeout=_SECONDS, trust_env=not is_loopback(host)
        ) as answer:
            if answer.is_success:
                return
            what = f"answered {answer.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL):
        what = "could not be reached"
    raise UnavailableError(
        cause=f"A reminder was not pushed, because {host} {what}.",
        fix="Check reminders.push_url in Settings and send a test from there, or empty it.",
    )
