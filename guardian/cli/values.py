"""Stating values."""

import time
from datetime import UTC, datetime, timedelta
from typing import Annotated, get_args

import typer

from guardian.cli.client import Client, connect
from guardian.cli.feed import post_lines
from guardian.cli.output import AsJson, Data, listing, local, program, say, show
from policies.values import Form

commands = typer.Typer()
values = typer.Typer(help="What you want more of and less of, in your own words.", no_args_is_help=True)
commands.add_typer(values, name="values")

AsPreview = Annotated[bool, typer.Option("--preview", help="Show which recent posts would flip, and save nothing.")]
ValueId = Annotated[str, typer.Argument(metavar="ID")]
_PATIENCE_SECONDS = 10
_LISTS = ("words", "forms", "sites", "languages", "people", "boosters", "exceptions", "weekdays")


@values.command()
def add(context: typer.Context, text: str, preview: AsPreview = False, as_json: AsJson = False) -> None:
    """State a value, such as "More local birdwatching"."""
    with connect(context) as api:
        if preview:
            show(api.call("POST", "values", "preview", body={"statement": text}), as_json, _preview)
        else:
            _show_saved(api, api.call("POST", "values", body={"statement": text}), as_json)


@values.command("list")
def list_values(context: typer.Context, as_json: AsJson = False) -> None:
    """Show your values, and how Guardian reads them."""
    with connect(context) as api:
        show(
            api.call("GET", "values", limit=200),
            as_json,
            listing(value_lines, 'None yet. Try `guardian values add "No politics"`.'),
        )


@values.command()
def edit(
    context: typer.Context,
    value_id: ValueId,
    text: Annotated[str | None, typer.Argument(help="A new sentence.")] = None,
    action: Annotated[str | None, typer.Option(help="fold, raise or none.")] = None,
    subject: Annotated[str | None, typer.Option(help="What a matching post is about.")] = None,
    kind: Annotated[str | None, typer.Option(help="subject or tone.")] = None,
    strength: Annotated[str | None, typer.Option(help="mild, normal or absolute.")] = None,
    words: Annotated[str | None, typer.Option(help="Names, words or #hashtags that match to the letter.")] = None,
    forms: Annotated[str | None, typer.Option(help=f"Kinds of post: {', '.join(get_args(Form))}.")] = None,
    all_forms: Annotated[bool | None, typer.Option(help="A post must be all of those kinds.")] = None,
    sites: Annotated[str | None, typer.Option(help="Only posts that link to these sites.")] = None,
    languages: Annotated[str | None, typer.Option(help="Only posts in these languages.")] = None,
    people: Annotated[str | None, typer.Option(help="Only posts by these handles or servers.")] = None,
    boosters: Annotated[str | None, typer.Option(help="Or posts that these boosted.")] = None,
    every_post: Annotated[bool | None, typer.Option(help="Cover every post, but for the exceptions.")] = None,
    exceptions: Annotated[str | None, typer.Option(help="To leave alone: subjects, @handles, language:de…")] = None,
    share: Annotated[float | None, typer.Option(help="Act on this share of the posts, such as 0.5.")] = None,
    weekdays: Annotated[str | None, typer.Option(help="Such as sat,sun.")] = None,
    hours: Annotated[str | None, typer.Option(help="Such as 18:00-06:00.")] = None,
    outside: Annotated[bool | None, typer.Option(help="Act at all times but those weekdays and hours.")] = None,
    since: Annotated[str | None, typer.Option(help="Such as 2026-03-01.")] = None,
    until: Annotated[str | None, typer.Option(help="Such as 2026-03-08T18:00.")] = None,
    strict: Annotated[bool | None, typer.Option(help="Fold in doubt, and while waiting for a verdict.")] = None,
    preview: AsPreview = False,
    as_json: AsJson = False,
) -> None:
    """Reword a value, or put Guardian's reading right. Lists take commas, and an empty option clears that part."""
    body: Data = {"statement": text} if text is not None else {}
    for name, typed in context.params.items():
        if name in _LISTS and typed is not None:
            body[name] = [each.strip() for each in typed.split(",") if each.strip()]
        elif name not in ("value_id", "text", "preview", "as_json") and typed is not None:
            body[name] = typed or None if name in ("since", "until") else typed
    with connect(context) as api:
        if preview:
            show(api.call("POST", "values", "preview", body=body | {"value_id": value_id}), as_json, _preview)
        else:
            _show_saved(api, api.call("PATCH", "values", value_id, body=body), as_json)


@values.command()
def history(context: typer.Context, value_id: ValueId, as_json: AsJson = False) -> None:
    """Show every wording that a value has had."""
    with connect(context) as api:
        revisions = api.call("GET", "values", value_id, "history", limit=200)
    show(revisions, as_json, listing(_revision_lines, ""))


@values.command()
def revert(context: typer.Context, value_id: ValueId, revision: int, as_json: AsJson = False) -> None:
    """Go back to a revision in a value's history. A removed value comes back."""
    with connect(context) as api:
        _show_saved(api, api.call("POST", "values", value_id, "revert", body={"revision": revision}), as_json)


@values.command()
def answer(context: typer.Context, value_id: ValueId, choice: int, as_json: AsJson = False) -> None:
    """Answer a value's question with the number of a choice."""
    with connect(context) as api:
        _show_saved(api, api.call("POST", "values", value_id, "answer", body={"choice": choice}), as_json)


@values.command()
def reread(
    context: typer.Context,
    value_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Use this value's new reading.")] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Keep its old reading instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the values from an earlier release that Guardian would read otherwise now."""
    with connect(context) as api:
        if value_id is None:
            offers = api.call("GET", "values", "offers", limit=200)
            show(offers, as_json, listing(_offer_lines, "Guardian would read none of your values otherwise."))
        elif keep:
            api.call("DELETE", "values", value_id, "offer")
            show(api.call("GET", "values", value_id), as_json, value_lines)
        else:
            _show_saved(api, api.call("POST", "values", value_id, "offer"), as_json)


@values.command()
def snooze(
    context: typer.Context,
    value_id: ValueId,
    until: Annotated[str | None, typer.Option(help="Such as 2026-03-08T18:00. By default, for 24 hours.")] = None,
    as_json: AsJson = False,
) -> None:
    """Rest a value for a while."""
    body = {"until": until or (datetime.now(UTC) + timedelta(days=1)).isoformat()}
    with connect(context) as api:
        show(api.call("PUT", "values", value_id, "snooze", body=body), as_json, value_lines)


@values.command()
def wake(context: typer.Context, value_id: ValueId, as_json: AsJson = False) -> None:
    """End a value's snooze now."""
    with connect(context) as api:
        show(api.call("DELETE", "values", value_id, "snooze"), as_json, value_lines)


@values.command()
def remove(context: typer.Context, value_id: ValueId) -> None:
    """Stop acting on a value. Its history is kept."""
    with connect(context) as api:
        api.call("DELETE", "values", value_id)
    say("Removed.")


def value_lines(value: Data) -> str:
    notes = [value["meaning"], value["reading"]["question"], *value["warnings"]]
    choices = value["reading"]["choices"]
    notes += [f"  {number}. {each['label']}" for number, each in enumerate(choices, start=1)]
    if choices and value["id"]:
        notes.append(f"Answer with `{program()} values answer {value['id']} NUMBER`.")
    if until := value["snoozed_until"]:
        notes.append(f"Snoozed until {local(until):%a %d %b %Y, %H:%M}.")
    return "\n    ".join([f"{value['id']}  {value['statement']}".strip(), *filter(None, notes)])


def _show_saved(api: Client, saved: Data, as_json: bool) -> None:
    if as_json:
        show(saved, as_json, value_lines)
        return
    for value in (saved, *saved["also"]):
        say(value_lines(value) + ("" if value["changed"] else "\n    You held this already."))
        say(f"    {_catch(api, value)['text']}")


def _catch(api: Client, value: Data) -> Data:
    """It waits a little for the judge, who goes on later with whatever is left."""
    catch, deadline = value["catch"], time.monotonic() + _PATIENCE_SECONDS
    while catch["examined"] and not catch["settled"] and time.monotonic() < deadline:
        api.start_working()
        time.sleep(0.5)
        catch = api.call("GET", "values", value["id"], "catch")
    return dict(catch)


def _revision_lines(revision: Data) -> str:
    said = f"{revision['revision']}  {local(revision['at']):%Y-%m-%d}  {revision['statement']}"
    return f"{said}\n    {revision['meaning']}"


def _offer_lines(offer: Data) -> str:
    anew = " ".join(each["reading"]["question"] or each["meaning"] for each in offer["instead"])
    how = f"Use that with `{program()} values reread {offer['value']['id']}`, or add --keep."
    return "\n    ".join([value_lines(offer["value"]), f"Now it would be: {anew}", how])


def _preview(preview: Data) -> str:
    total = f"It would change {len(preview['flips'])} of {preview['examined']} recent posts. Nothing was saved."
    unfinished = [] if preview["settled"] else ["Not all of them have been read yet: run this again to go on."]
    read = map(value_lines, (preview["value"], *preview["also"]))
    return "\n\n".join([*read, *(post_lines(flip["post"]) for flip in preview["flips"]), total, *unfinished])
