"""Export, restore, values as a file, and the doctor."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import IO

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from guardian.home import disk_explained
from guardian.store.proposals import Proposal
from guardian.upkeep import archive, doctor, keyword_filters, restore, values_file
from guardian.web.access import App, Server, is_page
from guardian.web.api.shapes import Body, Listing
from guardian.web.api.values import NewValue
from guardian.web.wording import in_page_words

router = APIRouter(tags=["upkeep"])
_ZIP = {"content": {"application/zip": {"schema": {"type": "string", "format": "binary"}}}}


class ValuesFile(Body):
    toml: str


@router.get("/export", response_class=StreamingResponse, responses={200: _ZIP})
def export_archive(app: App) -> StreamingResponse:
    """All but the secrets, as one zip."""
    with disk_explained(app.home.data), ExitStack() as until_sent:
        file = until_sent.enter_context(tempfile.TemporaryFile(dir=app.home.data))
        archive.write_archive(app.home, file)
        until_sent.pop_all()
    headers = _saved_as(f"guardian-{app.clock.today()}.zip") | {"Content-Length": str(file.tell())}
    return StreamingResponse(_pieces(file), media_type="application/zip", headers=headers)


@router.post("/restore", openapi_extra={"requestBody": _ZIP})
async def restore_archive(app: App, server: Server, request: Request) -> restore.Restored:
    """The body is the archive itself. 409 if there are values, memories or corrections already."""
    with disk_explained(app.home.data), tempfile.TemporaryFile(dir=app.home.data) as file:
        async for piece in request.stream():
            file.write(piece)
        restored = await run_in_threadpool(restore.restore, app.home, file)
    if restored.settings:
        await run_in_threadpool(server.change_settings, {})
    return replace(restored, notes=list(map(in_page_words, restored.notes))) if is_page(request) else restored


@router.get("/values-file", response_class=Response, responses={200: {"content": {"application/toml": {}}}})
def export_values(app: App) -> Response:
    text = values_file.values_as_toml(app.values.all())
    return Response(text, media_type="application/toml; charset=utf-8", headers=_saved_as("guardian-values.toml"))


@router.post("/values-file")
def import_values(app: App, body: ValuesFile) -> values_file.ImportedValues:
    entries = values_file.read_entries(body.toml, NewValue)
    return values_file.import_values(app, [(each.statement, each.of_reading) for each in entries])


@router.post("/filter-imports")
def import_filters(app: App) -> Listing[Proposal]:
    """Proposes a value for each of the user's keyword filters on Mastodon. Gives the new proposals."""
    return Listing(items=keyword_filters.propose_filters(app))


@router.get("/doctor")
def examine(app: App) -> doctor.Report:
    return doctor.examine(app.home, app)


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(2**20):
            yield piece
