"""The briefing, and what can be done from it."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from connectors.errors import NotFoundError
from guardian.cli.client import Client, connect
from guardian.cli.feed import Uncover, post_lines
from guardian.cli.output import AsJson, Data, Limit, program, quoted, say, show
from policies.words import counted

commands = typer.Typer()
briefing = typer.Typer(invoke_without_command=True)
commands.add_typer(briefing, name="briefing")

_NAMES = "A story's number, a theme, needs_answer, from_people, stories, raised, links, rest or all."
What = Annotated[list[str], typer.Argument(metavar="WHAT", help=_NAMES)]
StoryId = Annotated[str, typer.Argument(metavar="STORY", help="The number that `guardian briefing` shows.")]
Days = Annotated[int | None, typer.Option(min=1, help="For how long. By default, 3.")]
UpTo = Annotated[int | None, typer.Option(min=0, help="Posts that came after this one stay unread.")]


@briefing.callback()
def _briefing(
    context: typer.Context,
    whole: Annotated[bool, typer.Option("--all", help="Every item of each part, and not the first few.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what is unread, in brief."""
    if context.invoked_subcommand is None:
        with connect(context) as api:
            api.settle()
            found = api.call("GET", "briefing")
            if not (as_json or found["last_id"] or api.call("GET", "status")["account"]):
                say("There are no posts until you sign in. Run `guardian login SERVER`.")
            else:
                show(found, as_json, partial(in_words, whole=whole))


@briefing.command("open")
def open_(
    context: typer.Context,
    what: What,
    limit: Limit = 50,
    cursor: Annotated[str | None, typer.Option(help="Go on from an earlier page.")] = None,
    uncover: Uncover = False,
    as_json: AsJson = False,
) -> None:
    """Show the posts of a story, a theme or a part."""
    name, lines = " ".join(what), partial(post_lines, uncovered=uncover)

    def page_in_words(page: Data) -> str:
        more = [f"More: {program()} briefing open {name} --cursor {page['next']}"] if page["next"] else []
        return "\n\n".join([*map(lines, page["items"]), *more]) or "Nothing is there."

    with connect(context) as api:
        if name.isdecimal():
            story = api.call("GET", "briefing", "stories", name)
            show(story, as_json, lambda _: "\n\n".join([_story(story, with_lead=False), *map(lines, story["posts"])]))
        else:
            page = api.call("GET", "briefing", "posts", counted=_counted(api, name), limit=limit, cursor=cursor)
            show(page, as_json, page_in_words)


@briefing.command()
def read(context: typer.Context, what: What, up_to: UpTo = None, as_json: AsJson = False) -> None:
    """Mark a story, a theme or a part as read."""
    with connect(context) as api:
        body = {"counted": _counted(api, " ".join(what)), "last_id": up_to}
        show(api.call("POST", "briefing", "read", body=body), as_json, _marked)


@briefing.command()
def dismiss(context: typer.Context, up_to: UpTo = None, as_json: AsJson = False) -> None:
    """Mark the rest as read. Nothing is deleted."""
    read(context, ["rest"], up_to, as_json)


@briefing.command()
def undo(context: typer.Context, marking: Annotated[int | None, typer.Argument(min=0)] = None) -> None:
    """Make posts unread again: by default, those that were marked last."""
    with connect(context) as api:
        api.call("DELETE", *(("feed", "place", "read") if marking is None else ("briefing", "read", str(marking))))
    say("They are unread again.")


@briefing.command()
def follow(context: typer.Context, story: StoryId, days: Days = None, as_json: AsJson = False) -> None:
    """Raise a story's posts, and later ones, for a while."""
    _take(context, story, "follow", days, as_json)


@briefing.command()
def mute(context: typer.Context, story: StoryId, days: Days = None, as_json: AsJson = False) -> None:
    """Fold a story's posts, and later ones, for a while."""
    _take(context, story, "mute", days, as_json)


def in_words(found: Data, *, whole: bool = False) -> str:
    lines_of: dict[str, Callable[[Data], str]] = {"stories": _story, "links": _link}
    blocks, rest, command = [found["headline"], found["note"]], found["rest"], f"{program()} briefing"
    for name, part in found["parts"].items():
        if items := found[name]:
            first = items if whole else items[: part["first"]]
            more = [f"{len(items) - len(first)} more: {command} --all"] if items[len(first) :] else []
            blocks.append("\n".join([part["heading"].upper(), *map(lines_of.get(name, _post), first), *more]))
    if rest["count"]:
        themes = ", ".join(f"{each['name']} {len(each['post_ids'])}" for each in rest["themes"])
        counts = [*map(_post, rest["few"])] or [rest["in_words"], themes]
        blocks.append("\n".join(["THE REST", *counts, f"To dismiss it: {command} dismiss --up-to {found['last_id']}"]))
    if found["stories"]:
        blocks.append(f"For a story: {command} open|read|follow|mute NUMBER")
    return "\n\n".join(filter(None, blocks))


def _post(post: Data) -> str:
    notes = ["direct message"] * (post["visibility"] == "direct") + ([post["kind"]] if "kind" in post else [])
    head = ", ".join([" ".join(post["author"].split()), *notes, *["content warning"] * bool(post["covered_by"])])
    return f"{post['id']}  {head}\n{quoted(post['excerpt'])}"


def _story(story: Data, *, with_lead: bool = True) -> str:
    head = f"{story['id']}  {counted(len(story['posts']), 'post')} by {story['who']}"
    lines = [head + ", followed" * bool(story["value_id"]), quoted(f"“{story['title']}”")]
    if story["summary"]:
        lines.append(f"  [AI] summary of other people's words: {' '.join(story['summary']['text'].split())}")
    elif with_lead:
        lines += [
            quoted(f"{each['name']}: {each['excerpt']}") for each in story["posts"] if each["id"] == story["lead_id"]
        ]
    return "\n".join(lines)


def _link(link: Data) -> str:
    return f"{link['posts'][0]['id']}  shared by {link['who']}\n{quoted(link['title'])}\n{quoted(link['url'])}"


def _counted(api: Client, name: str) -> str:
    if name.isdecimal():
        return str(api.call("GET", "briefing", "stories", name)["counted"])
    found = api.call("GET", "briefing")
    named: dict[str, str] = {each["name"]: each["counted"] for each in found["rest"]["themes"]} | found["counted"]
    if name.lower() not in named:
        raise NotFoundError(
            cause=f"The briefing has no part or theme “{name}”.", fix=f"Give a story's number, or: {', '.join(named)}."
        )
    return named[name.lower()]


def _marked(done: Data) -> str:
    if not done["marked"]:
        return "Nothing there was unread."
    return f"Marked {counted(done['marked'], 'post')} as read. To undo: {program()} briefing undo {done['marking']}"


def _take(context: typer.Context, story: str, stance: str, days: int | None, as_json: bool) -> None:
    def value_in_words(value: Data) -> str:
        stop = f"To stop sooner: {program()} values remove {value['id']}"
        return f"New value: {value['statement']}\n{value['meaning']}\n{stop}"

    with connect(context) as api:
        made = api.call("PUT", "briefing", "stories", story, stance, body={"days": days} if days else {})
    show(made, as_json, value_in_words)
