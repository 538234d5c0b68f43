"""Days with stories in them, for tests of what is done with a briefing and not of how stories are found."""

import re
from collections import defaultdict

from guardian.feed.briefing.parts import Story
from tests.support.posts import ME, make_post, receive, settle


def find_stories_by_hashtag(monkeypatch):
    def stories_among(posts, *_, **__):
        by_tag = defaultdict(list)
        for each in reversed(posts):
            for tag in re.findall(r"#(\w+)", each.post.body):
                by_tag[tag].append(each)
        found = [Story(some[0].post.body[:70], some, (tag,)) for tag, some in by_tag.items() if len(some) >= 3]
        return sorted(found, key=lambda story: -len(story.posts))

    monkeypatch.setattr("guardian.feed.briefing.briefer.stories_among", stories_among)


def to_me(text, **fields):
    return make_post(f"@me {text}", mention_ids=(ME.id,), **fields)


def a_small_day(app):
    """The ids of its posts, by part."""
    day = {
        "ferry": receive(app, *(f"Harbour ferry crews strike, says {who} #ferry" for who in ("Al", "Bo", "Cy", "Di"))),
        "comet": receive(app, *(f"Bright comet tail tonight, says {who} #comet" for who in ("Ed", "Flo", "Gus"))),
        "rest": receive(app, "Lentil soup", "Wobbly shelf", "Cello practice", "Foggy quay", "Lost scarf"),
        "answer": receive(app, to_me("Lunch on Friday?", visibility="direct", author_name="Fen")),
    }
    settle(app)
    return day
