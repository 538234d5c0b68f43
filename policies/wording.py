"""Readings and reasons in plain words, the same in the terminal and on a page."""

from datetime import tzinfo

from policies.values import Reading

STAGES = {
    "rule": "your rule",
    "embedding": "similarity",
    "entailment": "a close reading",
    "similar_correction": "an earlier correction",
    "parent": "the post it answers",
    "exception": "your exception",
    "strict": "a strict value",
    "correction": "your correction",
    "server_filter": "a filter on your server",
    "protection": "a fixed rule",
    "conflict": "the rule for conflicts",
}
DONE = {"raise": "Raised", "show": "Shown", "fold": "Folded", "unjudged": "Not judged yet"}


def meaning_of(reading: Reading, zone: tzinfo) -> str:
    if reading.action == "none":
        return "Does nothing until it is clearer." if reading.question else "Guides the companion, not the feed."
    always = "Always " + reading.action if reading.strength == "absolute" else reading.action.title()
    words = [f"{always}s posts"]
    if reading.people:
        words.append("by " + ", ".join(f"@{handle}" for handle in reading.people))
    if reading.subject:
        words.append(f"{'with the tone' if reading.kind == 'tone' else 'about'} “{reading.subject}”")
    limits = [
        "clear matches only" if reading.strength == "mild" else "",
        "except " + ", ".join(f"“{each}”" for each in reading.exceptions) if reading.exceptions else "",
        f"from {reading.hours.start:%H:%M} to {reading.hours.end:%H:%M}" if reading.hours else "",
        f"until {reading.until.astimezone(zone):%a %d %b %Y, %H:%M}" if reading.until else "",
        "even in doubt" if reading.strict else "",
    ]
    return ", ".join([" ".join(words), *filter(None, limits)]) + "."
