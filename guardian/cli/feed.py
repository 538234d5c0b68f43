"""Reading the feed, asking why, and correcting."""

from functools import partial
from typing import Annotated, Literal

import typer

from guardian.cli.client import connect
from guardian.cli.output import AsJson, Data, Limit, listing, program, quoted, say, show
from policies.wording import DONE, STAGES

commands = typer.Typer()
PostId = Annotated[str, typer.Argument(metavar="POST", help="The number that `guardian feed` shows.")]
Uncover = Annotated[bool, typer.Option("--uncover", help="Show what is behind content warnings.")]


@commands.command()
def feed(
    context: typer.Context,
    which: Annotated[Literal["kept", "folded", "all"], typer.Option("--show")] = "kept",
    limit: Limit = 50,
    cursor: Annotated[str | None, typer.Option(help="Go on from an earlier page.")] = None,
    uncover: Uncover = False,
    as_json: AsJson = False,
) -> None:
    """Show the feed."""

    def in_words(page: Data) -> str:
        more = f"More: {program()} feed --show {which} --cursor {page['next']}"
        end = "You're caught up." if which == "kept" else "There are no earlier posts."
        if page["next"] or page["pending"]:
            end = more if page["next"] else "Guardian is still reading, so verdicts may change. Look again in a while."
        if not (page["items"] or api.call("GET", "status")["account"]):
            end = "There are no posts until you sign in. Run `guardian login SERVER`."
        return "\n\n".join([*page["notices"], *(post_lines(each, uncovered=uncover) for each in page["items"]), end])

    with connect(context) as api:
        api.settle()
        show(api.call("GET", "feed", show=which, limit=limit, cursor=cursor), as_json, in_words)


@commands.command()
def search(context: typer.Context, words: list[str], limit: Limit = 50, as_json: AsJson = False) -> None:
    """Find stored posts by their words, their meaning or their author, folded ones too."""
    with connect(context) as api:
        found = api.call("GET", "feed", "search", q=" ".join(words), limit=limit)
    show(found, as_json, listing(post_lines, "No post has those words, or is clearly about them.", between="\n\n"))


@commands.command()
def why(context: typer.Context, post: PostId, uncover: Uncover = False, as_json: AsJson = False) -> None:
    """Show the reasons for a post's verdict."""
    with connect(context) as api:
        api.settle()
        show(api.call("GET", "feed", post), as_json, partial(_explained, uncovered=uncover))


@commands.command()
def correct(
    context: typer.Context,
    post: PostId,
    action: Annotated[
        Literal["show", "fold", "raise"] | None,
        typer.Option(help="By default, show a folded or raised post, and fold any other."),
    ] = None,
    value: Annotated[str | None, typer.Option(help="The id of the value that this is about.")] = None,
    because: Annotated[str | None, typer.Option(help="Why, in your own words.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say what should have happened to a post."""
    with connect(context) as api:
        if action is None:
            action = "show" if api.call("GET", "feed", post)["verdict"]["action"] in ("fold", "raise") else "fold"
        made = api.call(
            "POST", "feed", post, "corrections", body={"action": action, "value_id": value, "because": because}
        )
    show(made, as_json, _corrected)


@commands.command()
def undo(context: typer.Context, correction: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Take a correction back, with the value that came of it."""
    with connect(context) as api:
        value = api.call("GET", "corrections", correction)["value"]
        api.call("DELETE", "corrections", correction)
    say(f"Undone. {_fate_of(value)}" if value else "Undone.")


def post_lines(post: Data, *, uncovered: bool = False) -> str:
    verdict = post["verdict"]
    head = f"{post['id']}  {'↳ ' * post['continues_thread']}{post['author']}"
    head += f", boosted by {', '.join(post['boosted_by'])}" if post["boosted_by"] else ""
    head += f", also shared in {', '.join(each['id'] for each in post['also_shared'])}" if post["also_shared"] else ""
    lines = [" ".join(head.splitlines()), post_text(post, uncovered=uncovered)]
    if verdict["reasons"] or verdict["action"] == "unjudged":
        lines.append(f"  {DONE[verdict['action']]}" + "".join(f": {_reason(each)}" for each in verdict["reasons"][:1]))
    return "\n".join(lines)


def post_text(post: Data, *, uncovered: bool = False) -> str:
    if post["covered_by"] and not uncovered:
        return (
            f"{quoted(post['covered_by'])}\n  That is a warning. For the rest: {program()} why {post['id']} --uncover"
        )
    read = [
        f"Words in picture {each['number']}, read by AI: {each['words']['text']}"
        for each in post["pictures"]
        if each["words"] and not each["description"] and (uncovered or not each["sensitive"])
    ]
    return quoted("\n".join(filter(None, [post["text"], *read])) or "(no text)")


def _reason(reason: Data) -> str:
    under = f"“{reason['statement']}”, " if reason["statement"] else ""
    return f"{under}by {STAGES[reason['decided_by']]}, score {reason['score']:.2f}"


def _explained(post: Data, *, uncovered: bool) -> str:
    reasons = [
        f"- To {each['wants']}: {_reason(each)}\n{quoted(each['evidence'])}" for each in post["verdict"]["reasons"]
    ]
    waits = post["verdict"]["action"] == "unjudged"
    no_reason = "Guardian is still reading this post." if waits else "None of your values matches this post."
    return "\n".join([post_lines(post, uncovered=uncovered), "", *(reasons or [no_reason])])


def _corrected(correction: Data) -> str:
    noted = f"Noted: {correction['action']} this post. To take it back: {program()} undo {correction['id']}"
    proposal = f"\nIf your words suggest a value, it will be in `{program()} proposals list`."
    return noted + proposal if correction["because"] else noted


def _fate_of(value: Data) -> str:
    named, earlier = f"The value “{value['statement']}”", value["earlier_revision"]
    if not value["stays"]:
        return f"{named} came of it, and is {'as it was before' if earlier else 'removed'}."
    back = f"revert {value['value_id']} {earlier}" if earlier else f"remove {value['value_id']}"
    return f"{named} stays, as you have changed it since. To take it back too: {program()} values {back}"
