"""Importing a diary, and removing an import."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Annotated, Literal, get_args

import typer

from connectors.errors import InputError
from connectors.text import printable
from guardian.cli.client import connect
from guardian.cli.memory import follow_indexing
from guardian.cli.output import AsJson, Data, ask, listing, local, program, say, show, warn
from guardian.limits import MAX_ARCHIVE_BYTES, MAX_IMPORT_FILES

_DateOrder = Literal["day-first", "month-first", "year-first"]

commands = typer.Typer()


@commands.command("import")
def import_files(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or archives.")],
    date_order: Annotated[_DateOrder | None, typer.Option(help="How to read a date such as 01/02/2026.")] = None,
    preview: Annotated[bool, typer.Option("--preview", help="Say what would be added, and add nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add a diary: text, Markdown, CSV or JSON, or an export of Day One, jrnl, ChatGPT or Mastodon."""
    can_ask, order = bool(sys.stdin and sys.stdin.isatty()), date_order
    with ExitStack() as opened:
        files = _contents(paths, opened)
        api = opened.enter_context(connect(context))
        if preview or can_ask:
            found = api.upload("memory-uploads", files, date_order=order, preview=True)
            if found["ambiguous"] and can_ask:
                order = _ask_order(found["ambiguous"])
                found = api.upload("memory-uploads", files, date_order=order, preview=True)
            if preview or not found["added"]:
                return show(found, as_json, lambda found: _in_words("Memories to add", found))
            warn(_in_words("Memories to add", found))
            if ask("Import them? (y/n)").lower() not in ("y", "yes"):
                return warn("Nothing was imported.")
        show(
            api.upload("memory-uploads", files, date_order=order),
            as_json,
            lambda done: _in_words("Memories added", done),
        )
        api.start_working()
        return follow_indexing(api)


@commands.command("imports")
def list_imports(context: typer.Context, as_json: AsJson = False) -> None:
    """List what was imported."""
    with connect(context) as api:
        show(api.call("GET", "memory-imports", limit=200), as_json, listing(_line, "Nothing has been imported."))


@commands.command("remove-import")
def remove_import(context: typer.Context, import_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Forget all that one import added. Its files can then be imported again."""
    with connect(context) as api:
        api.call("DELETE", "memory-imports", import_id)
    say("Removed.")


def _contents(paths: list[Path], opened: ExitStack) -> list[tuple[str, bytes | IO[bytes]]]:
    """Large files are sent from the disk. The small ones may be more than can be open at once."""
    try:
        found = [(name, file, file.stat().st_size) for path in paths for name, file in _files_at(path)]
        if not found:
            raise InputError(cause=f"{paths[0]} holds no text, Markdown, CSV or JSON.", fix="Check the path.")
        if len(found) > MAX_IMPORT_FILES or sum(size for *_, size in found) > MAX_ARCHIVE_BYTES:
            raise InputError(
                cause=f"That is over the limit of {MAX_IMPORT_FILES:,} files or {MAX_ARCHIVE_BYTES // 2**30} GiB.",
                fix="Import it in parts. If it is an archive, unpack it and import the folder.",
            )
        return [
            (printable(name), opened.enter_context(file.open("rb")) if size > 2**24 else file.read_bytes())
            for name, file, size in found
        ]
    except OSError as error:
        raise InputError(cause=f"{error.filename} cannot be read: {error.strerror}.", fix="Check the path.") from None


def _files_at(path: Path) -> Iterator[tuple[str, Path]]:
    from guardian.memory.diary import is_read_in_a_folder

    def refuse(error: OSError) -> None:
        raise error

    if not path.is_dir():
        yield path.name, path
        return
    for file in sorted(Path(folder, name) for folder, _, names in os.walk(path, onerror=refuse) for name in names):
        if is_read_in_a_folder(within := file.relative_to(path).as_posix()) and file.is_file():
            yield f"{path.resolve().name}/{within}", file


def _ask_order(written: str) -> _DateOrder:
    orders: dict[str, _DateOrder] = {order[0]: order for order in get_args(_DateOrder)}
    while (answer := ask(f"In “{written}”, which comes first? (day/month/year)").lower()[0]) not in orders:
        pass
    return orders[answer]


def _in_words(verb: str, found: Data) -> str:
    sentences = [
        f"{verb}: {found['added']:,}.",
        found["known"] and f"Already there: {found['known']:,}.",
        found["undated"] and f"With no date, and so dated today: {found['undated']:,}.",
        found["first_day"] and f"The entries run from {found['first_day']} to {found['last_day']}.",
    ]
    lines = [
        " ".join(filter(None, sentences)),
        found["ambiguous"] and f"“{found['ambiguous']}” can be read in two ways. Say which with --date-order.",
        *found["remarks"],
        found["id"] and f"To take it back: {program()} memory remove-import {found['id']}",
    ]
    return "\n".join(filter(None, lines))


def _line(each: Data) -> str:
    days = f"{local(each['first_at']):%Y-%m-%d} to {local(each['last_at']):%Y-%m-%d}"
    return f"{each['id']}  {each['name']}  files: {each['files']:,}, memories: {each['memories']:,}, {days}"
