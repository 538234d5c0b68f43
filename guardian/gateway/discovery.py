"""Where a server gives its own addresses. An app that read them unchanged would go round the gateway."""

import re
from collections.abc import Callable
from typing import Any
from xml.sax.saxutils import quoteattr

from starlette.responses import Response

from guardian.gateway.call import OWN_REPLY_HEADERS, Call, own_reply
from guardian.gateway.upstream import json_of, nested


async def rewritten(call: Call, rewrite: Callable[[dict[str, Any], str], None]) -> Response:
    answer = await call.fetch()
    document = json_of(answer, dict) if answer.is_success else {}
    rewrite(document, call.origin)
    return call.reply(answer, document or None)


def host_meta(call: Call, *, as_json: bool) -> Response:
    """Phanpy signs in to the host that this names, whichever was typed."""
    template = f"{call.origin}/.well-known/webfinger?resource={{uri}}"
    if as_json or "json" in call.headers.get("accept", "").partition(",")[0]:
        return own_reply({"links": [{"rel": "lrdd", "template": template}]})
    link = f'<Link rel="lrdd" template={quoteattr(template)}/>'
    document = f'<?xml version="1.0"?><XRD xmlns="http://docs.oasis-open.org/ns/xri/xrd-1.0">{link}</XRD>'
    return Response(document, headers=OWN_REPLY_HEADERS, media_type="application/xrd+xml")


def instance(document: dict[str, Any], origin: str) -> None:
    host, streaming = origin.partition("://")[2], "ws" + origin.removeprefix("http")
    for part, key, value in (
        (document, "uri", host),
        (document, "domain", host),
        (nested(document, "urls"), "streaming_api", streaming),
        (nested(document, "configuration", "urls"), "streaming", streaming),
    ):
        if part.get(key):
            part[key] = value


def oauth(document: dict[str, Any], origin: str) -> None:
    for key, value in document.items():
        if (key == "issuer" or key.endswith("_endpoint")) and isinstance(value, str):
            document[key] = re.sub(r"^https?://[^/]+", lambda _: origin, value)
