"""The settings, and the choice between the demo and the user's own data."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from guardian.app import Guardian, Status
from guardian.feed.retention import count_due
from guardian.models.ollama_catalog import OllamaDownError, installed_models, is_local
from guardian.settings import ModelSettings, Preferences, overridden, read_changes
from guardian.web.access import App, Server
from guardian.web.api.shapes import Body
from guardian.web.asking import Ask
from policies.words import counted

router = APIRouter(tags=["settings"])


class SettingsInForce(BaseModel):
    settings: Preferences
    overridden: dict[str, str]
    """By setting, such as `model.backend`, the environment variable that takes its place."""
    ollama_models: list[str] | None
    """Those that can chat. None if Ollama is not answering."""
    file: str


class Demo(Body):
    enabled: bool


def in_force(app: Guardian) -> SettingsInForce:
    return SettingsInForce(
        settings=app.settings,
        overridden=overridden(),
        ollama_models=_chat_models(app.settings.model),
        file=str(app.home.config),
    )


@router.get("/settings")
def settings(app: App) -> SettingsInForce:
    return in_force(app)


@router.patch("/settings")
def change_settings(app: App, server: Server, ask: Ask, changes: dict[str, Any]) -> SettingsInForce:
    """Takes any part of the settings, nested as in config.toml. `null` brings a default back."""
    ask(lambda: _before_deleting(app, changes))
    return in_force(server.change_settings(changes))


@router.put("/demo")
def use_demo(server: Server, body: Demo) -> Status:
    return server.use_demo(body.enabled).status()


def _before_deleting(app: Guardian, changes: dict[str, Any]) -> str | None:
    days = read_changes(changes).feed.keep_days
    if "keep_days" not in (changes.get("feed") or {}) or days >= app.settings.feed.keep_days:
        return None
    posts = count_due(app.store, days, app.clock.now())
    question = f"Keep posts for only {counted(days, 'day')}? That deletes {counted(posts, 'older post')} now, for good."
    return question if posts else None


def _chat_models(model: ModelSettings) -> list[str] | None:
    with suppress(OllamaDownError):
        if model.allow_remote or is_local(model.url):
            installed = installed_models(model.url)
            return sorted(each.name for each in installed if each.can_chat and not each.in_cloud)
    return None
