"""Which pictures a page may load. One from anywhere else would tell a stranger who is reading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from connectors.mastodon.pictures import origin_among
from connectors.post import Post
from guardian.app import Guardian
from guardian.demo import DEMO_PICTURES

# A tag comes first, so that nothing within one is taken for a shortcode.
_TAG_OR_SHORTCODE = re.compile(r'<(?:"[^"]*"|[^">])*>|:([\w-]+):')
_EMOJI = Markup('<img class="emoji" src="{0}" alt=":{1}:" title=":{1}:" loading="lazy">')


@dataclass(frozen=True)
class Pictures:
    origins: Sequence[str] = ()
    of_demo: bool = False

    @classmethod
    def allowed_by(cls, app: Guardian) -> "Pictures":
        return cls(app.accounts.media_origins(), app.home.demo) if app.settings.feed.pictures else cls()

    def source(self, url: str) -> str:
        """Where to load it from, or nothing."""
        if self.of_demo and url.startswith(DEMO_PICTURES):
            return "/static/demo/" + url.removeprefix(DEMO_PICTURES)
        return url if origin_among(url, self.origins) else ""

    def with_emoji(self, html: Markup, post: Post) -> Markup:
        sources = {each.shortcode: source for each in post.emojis if (source := self.source(each.url))}

        def drawn(found: re.Match[str]) -> str:
            return _EMOJI.format(sources[found[1]], found[1]) if found[1] in sources else found[0]

        return Markup(_TAG_OR_SHORTCODE.sub(drawn, str(html))) if sources else html
