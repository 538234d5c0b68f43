"""A town's report, for the terminal."""

from guardian.cli.output import Data, marked, quoted
from policies.words import counted, listed

_BAR = 20
_POSTS_SHOWN = 3
_FOLDS = {
    "rightly": ("folded_rightly", "Folded rightly (about unwanted news)"),
    "wrongly": ("folded_wrongly", "Folded wrongly (about anything else)"),
    "missed": ("missed", "Unwanted, and let through"),
}


def town_line(town: Data) -> str:
    kind = "recorded run" if town["is_recording"] else "rehearsal" if town["rule"] else "run"
    kind += f" without {town['without']}" if town["without"] else ""
    state = town["state"] if town["state"] == "done" else f"{town['state']} at {town['progress']['share']:.0%}"
    size = f"{counted(town['residents'], 'resident')}, {counted(town['days'], 'day')}"
    return f"{town['id']}  {town['title']}: {kind}, {size}, {state}"


def time_left(progress: Data) -> str:
    seconds = progress["seconds_left"]
    return "" if seconds is None else f" (about {counted(max(1, round(seconds / 60)), 'minute')} left)"


def report(town: Data) -> str:
    runs = town["runs"]
    found = _comparison(town) if town["comparison"] else [_spread(each, town["residents"]) for each in town["news"]]
    retried, gave_up = (sum(run[key] for run in runs) for key in ("retried", "gave_up"))
    costs = (
        f"{counted(town['model_calls'], 'model call')}, at most {max(run['calls_a_resident_day'] for run in runs)} "
        f"for a resident's day. Unusable replies: {retried} tried again, {gave_up} given up."
    )
    head = f"{town_line(town)}\n{town['notice']}"
    return "\n\n".join([head, *found, costs, f"{town['caveat']} The Town page has the map and the charts."])


def _spread(news: Data, residents: int) -> str:
    lines = [
        quoted(news["text"]),
        f"{_bar(news['knew_first'], residents)} {news['knew_first']} knew at first",
        f"{_bar(news['know_now'], residents)} {news['know_now']} know now, each traced to a memory",
        f"Reached: {listed([each['name'] for each in news['reached']]) or 'nobody'}.",
        f"Claims of knowing that no memory supports: {news['unsupported_claims']} of {news['claims']}.",
    ]
    return "\n".join(lines + [f"Came: {listed(news['came'] or []) or 'nobody'}."] * (news["came"] is not None))


def _comparison(town: Data) -> list[str]:
    compared, rule, residents = town["comparison"], town["rule"], town["residents"]
    users = "everyone" if len(rule["users"]) == residents else listed(rule["users"])
    parts = [
        f"The rule, for {users}: {' '.join(rule['meanings'] or ['your own values.'])}\n"
        f"Each figure is the mean over {counted(compared['seeds'], 'seed')}, with its range."
    ]
    for news in compared["news"]:
        bars = [
            f"{_bar(news[key]['mean'], residents)} {_range(news[key])} reached {key.replace('_', ' the ')}"
            for key in ("without_rule", "with_rule")
        ]
        parts.append("\n".join(["Unwanted news:" if news["unwanted"] else "Other news:", quoted(news["text"]), *bars]))
    for kind, (key, title) in _FOLDS.items():
        posts = dict.fromkeys(marked(post) for run in town["runs"] for post in run["folds"][kind])
        parts.append("\n".join([f"{title}: {_range(compared[key])} posts", *map(quoted, list(posts)[:_POSTS_SHOWN])]))
    return parts


def _range(counts: Data) -> str:
    return f"{counts['mean']:g} ({counts['least']} to {counts['most']})"


def _bar(count: float, whole: int) -> str:
    return f"[{'#' * round(_BAR * count / whole):<{_BAR}}]"
