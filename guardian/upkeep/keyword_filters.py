"""Offers the user's keyword filters on Mastodon as values. Each waits for their yes."""

from guardian.app import Guardian
from guardian.feed.values import MAX_VALUES
from guardian.store.proposals import Proposal
from policies.values import MAX_LISTED, Reading

_KEYWORDS_IN_A_SUBJECT, _LONGEST_KEYWORD = 6, 60


def propose_filters(app: Guardian) -> list[Proposal]:
    """Of the filters that act on the home timeline now. The filters themselves are left as they are."""
    now, proposed = app.clock.now(), []
    for each in app.accounts.keyword_filters()[:MAX_VALUES]:
        words = tuple(dict.fromkeys(filter(None, (" ".join(word.keyword.split()) for word in each.keywords))))
        subject = ", ".join(word.lstrip("#")[:_LONGEST_KEYWORD] for word in words[:_KEYWORDS_IN_A_SUBJECT])
        is_in_force = each.expires_at is None or each.expires_at > now
        # "blur" covers pictures and leaves the post in view.
        if subject and is_in_force and "home" in each.context and each.filter_action != "blur":
            reading = Reading("fold", subject, words=words[:MAX_LISTED], until=each.expires_at)
            proposed.append(app.proposals.suggest(f"Fewer posts about {subject}", reading))
    return list(filter(None, proposed))
