"""A message as a page says it, to someone who is not at a terminal."""

import re

SETTING_LABELS = {
    "timezone": "Time zone",
    "model.backend": "Runs in",
    "model.name": "Model",
    "model.url": "Ollama's address",
    "model.allow_remote": "Allow a model on another computer",
    "schedule.enabled": "Work by the clock",
    "schedule.sync_seconds": "Seconds between syncs",
    "schedule.plan_at": "Plan the day at",
    "schedule.digest_at": "Write the digest at",
    "feed.on_conflict": "When two values disagree",
    "feed.per_author": "Posts a day from one person",
    "feed.daily_budget": "Reading budget",
    "feed.pictures": "Show pictures",
    "feed.see_pictures": "Judge pictures, and read the words in them",
    "feed.keep_days": "Days to keep a post",
    "memory.scoring": "Weigh memories",
    "memory.embedder": "Embedder",
    "care.nudges": "Nudge me toward rest and people",
    "care.long_minutes": "Long means (minutes)",
    "care.late_from": "Late starts at",
    "care.late_until": "Late ends at",
    "reminders.lead_minutes": "Minutes before a commitment",
    "reminders.morning_at": "For a whole day, at",
    "reminders.desktop": "Show desktop notifications",
    "reminders.push_url": "Push address",
    "web.public_url": "Guardian's public address",
    "web.allowed_hosts": "Other host names",
    "gateway.public_url": "The gateway's public address",
    "gateway.folded": "Folded posts are",
    "gateway.wait_seconds": "Seconds to wait for a new post's verdict",
}
_KEY = re.compile(rf"`?\b({'|'.join(re.escape(key) for key in SETTING_LABELS if '.' in key)})\b`?")
_OR_A_COMMAND = re.compile(r",? or (?:\w+ )?with `guardian [^`]*`")
_SENTENCE = re.compile(r"(?:`[^`]*`|.)+?(?:[.?!](?: +|$)|$)", re.DOTALL)


def labelled(message: str) -> str:
    """Each setting goes by its label, and a command is left out where Settings can do the same."""
    return _KEY.sub(lambda key: f"“{SETTING_LABELS[key[1]]}”", _OR_A_COMMAND.sub("", message))


def in_page_words(message: str) -> str:
    """Without any sentence that names one of Guardian's commands, either."""
    return "".join(each for each in _SENTENCE.findall(labelled(message)) if "`guardian " not in each).strip()
