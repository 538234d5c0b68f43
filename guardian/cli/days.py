"""The plan and the digest."""

import sys
from typing import Annotated

import typer

from guardian.cli.account import gap_line
from guardian.cli.client import connect
from guardian.cli.feed import post_lines
from guardian.cli.memory import memory_line
from guardian.cli.output import AsJson, Data, marked, quoted, say, show

commands = typer.Typer()

Day = Annotated[str, typer.Argument(metavar="[DATE]", help="today or YYYY-MM-DD.")]
Anew = Annotated[bool, typer.Option("--anew", help="Write it again, even if there is one.")]
_OUTCOMES = {"ahead": "still ahead", "unheard": "you have not said how it went"}


@commands.command()
def plan(
    context: typer.Context,
    day: Day = "today",
    anew: Anew = False,
    ical: Annotated[bool, typer.Option("--ical", help="Print it as an iCalendar file.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a day's plan, and make it if there is none."""
    with connect(context) as api:
        found = api.call("GET", "plan", day)
        if anew or not (found["intentions"] or found["own_intentions"] or found["is_past"]):
            found = api.call("POST", "plan", day)
        if ical:
            sys.stdout.buffer.write(api.text("plan", day, "calendar").encode())
        else:
            show(found, as_json, _plan)


@commands.command()
def digest(
    context: typer.Context,
    day: Day = "today",
    anew: Anew = False,
    week: Annotated[bool, typer.Option("--week", help="Look back over the seven days up to it.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print it as Markdown.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a day's digest."""
    with connect(context) as api:
        api.settle()
        if anew:
            api.call("POST", "digest", day)
        path = ("digest", day, "week") if week else ("digest", day)
        if markdown:
            say(api.text(*path, format="markdown"), end="")
        else:
            show(api.call("GET", *path), as_json, _week if week else _digest)


def _plan(made: Data) -> str:
    intentions = made["own_intentions"] or made["intentions"]
    timed = {block["uid"] for block in made["blocks"]}
    lines = [f"Plan for {made['date']}", marked(intentions) if intentions else made["note"] or "No plan was made."]
    lines += [
        f"{'Goes on' if each['start'] else 'All day':11}  {each['title']}"
        for each in made["commitments"]
        if each["uid"] not in timed
    ]
    for block in made["blocks"]:
        lines.append(f"{_span(block)}  {block['title']}")
        lines += [f"             {marked(block['next_steps'])}"] if block["next_steps"] else []
    lines += [f"{_span(hours)}  Quiet hours" for hours in made["quiet_hours"]]
    return "\n".join([*lines, *map(marked, made["revisions"])])


def _span(hours: Data) -> str:
    return f"{hours['start'][:5]}-{hours['end'][:5]}"


def _digest(made: Data) -> str:
    summary = marked(made["summary"]) if made["summary"] else made["note"]
    outcomes = [
        f"{each['title']}: " + (f"you said “{each['told']['text']}”" if each["told"] else _OUTCOMES[each["state"]])
        for each in made["against_plan"]
    ]
    return _sections(
        (f"Digest for {made['date']}", [summary, *_counts(made), *map(gap_line, made["gaps"])]),
        ("New today", [f"{each['kind'].capitalize()}: {each['text']}" for each in made["news"]]),
        ("The day against the plan", outcomes),
        ("What people talked about", list(map(_story, made["stories"]))),
        *_worth_reading(made),
        ("Reflections", list(map(memory_line, made["reflections"]))),
        ("Their sources", list(map(memory_line, made["sources"]))),
        ("A question", [marked(made["question"])] if made["question"] else []),
    )


def _story(story: Data) -> str:
    people = len({each["author"] for each in story["posts"]})
    lines = [f"{len(story['posts'])} posts by {people} people, such as post {story['posts'][0]['id']}:"]
    lines.append(quoted(f"“{story['title']}”"))
    if story["summary"]:
        lines += ["[AI] An AI summary of other people's words:", quoted(story["summary"]["text"])]
    return "\n".join(lines)


def _week(week: Data) -> str:
    days = [f"{day['date']}  {marked(day['summary'])}" for day in week["days"] if day["summary"]]
    return _sections(
        (f"The week to {week['end']}", [*days, *_counts(week)]),
        *_worth_reading(week),
        ("Insights", list(map(memory_line, week["insights"]))),
    )


def _counts(made: Data) -> list[str]:
    counts = "{posts} posts: {raised} raised, {shown} shown, {folded} folded, {unjudged} not judged."
    by_value = ["  {statement}: {raised} raised, {folded} folded".format(**each) for each in made["by_value"]]
    return [counts.format(**made["counts"]), *by_value]


def _worth_reading(made: Data) -> list[tuple[str, list[str]]]:
    posts = {post["id"]: post for post in made["posts"]}
    return [
        (f"Worth reading: {value['statement']}", [post_lines(posts[each]) for each in value["post_ids"]])
        for value in made["by_value"]
    ]


def _sections(*sections: tuple[str, list[str]]) -> str:
    return "\n\n".join("\n".join(filter(None, [title, *lines])) for title, lines in sections if lines)
