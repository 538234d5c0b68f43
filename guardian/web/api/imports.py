"""Importing a diary, and removing an import."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from connectors.errors import InputError
from guardian.limits import MAX_IMPORT_FILES
from guardian.memory.diary import Upload
from guardian.memory.importing import Imported
from guardian.store.imports import Import
from guardian.understanding.time import DateOrder
from guardian.web.access import App
from guardian.web.api.shapes import Body, Listing, Paging, ShortText
from guardian.web.asking import Ask

router = APIRouter(tags=["memory"])
_FILES = {"type": "object", "properties": {"files": {"type": "array", "items": {"type": "string", "format": "binary"}}}}
_FORM: dict[str, Any] = {"requestBody": {"content": {"multipart/form-data": {"schema": _FILES}}}}


class File(Body):
    name: ShortText
    text: str
    date_order: DateOrder | None = None
    """How to read 01/02/2026, where no other date in the file shows it."""


@router.post("/memory-imports")
def import_text(app: App, body: File) -> Imported:
    """One file's text. What was imported before is left out."""
    return app.memory.imports.take(body.name, body.text, body.date_order, app.worker.give_way)


@router.post("/memory-uploads", openapi_extra=_FORM)
async def import_files(
    app: App, request: Request, date_order: DateOrder | None = None, preview: bool = False
) -> Imported:
    """Files and archives as they are, in one import. With `preview`, nothing is stored."""
    async with request.form(max_files=MAX_IMPORT_FILES) as form:  # FastAPI's own reading stops at 1,000 files.
        uploads = [
            Upload(each.filename or "", each.file) for each in form.getlist("files") if not isinstance(each, str)
        ]
        if not uploads:
            raise InputError(cause="No file was sent.", fix="Send them as multipart/form-data, each named `files`.")
        return await run_in_threadpool(
            app.memory.imports.take_files, uploads, date_order, preview=preview, give_way=app.worker.give_way
        )


@router.get("/memory-imports")
def list_imports(app: App, paging: Paging) -> Listing[Import]:
    return paging.of(app.memory.imports.all())


@router.delete("/memory-imports/{import_id}", status_code=204)
def remove_import(app: App, import_id: str, ask: Ask) -> None:
    """Forgets all that it added, and what was written from that. The files can then be imported again."""
    memory_ids = app.memory.imports.memories_of(import_id)
    ask(lambda: app.memory.loss(memory_ids).question)
    app.memory.forget(memory_ids, for_good=False)
