"""Status, and rebuilding the indexes."""

from fastapi import APIRouter

from guardian.app import Status
from guardian.web.access import App

router = APIRouter(tags=["system"])


@router.get("/status")
def status(app: App) -> Status:
    return app.status()


@router.post("/reindex")
def rebuild_indexes(app: App) -> Status:
    app.rebuild_indexes()
    return app.status()
