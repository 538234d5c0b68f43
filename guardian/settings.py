"""config.toml, with GUARDIAN_<SECTION>__<KEY> on top."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from datetime import time
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

import tomlkit
import tzlocal
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from connectors.errors import InputError
from guardian.addresses import HostName, OllamaUrl, PublicUrl, PushUrl, ollama_host, ollama_url
from guardian.home import Home, read_text, write_private
from guardian.limits import FieldError, what_is_wrong
from policies.conflicts import ConflictRule

Backend = Literal["ollama", "embedded", "none"]
_OneLine = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00-\x1f\x7f]*$")]
_NAME_A_ZONE = "name a time zone, such as Europe/Lisbon"
_CHECK_SPELLING = "Nothing was changed. Check its spelling."


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class ModelSettings(_Section):
    backend: Backend | None = None
    """None until the first run has chosen."""
    name: _OneLine = ""
    url: OllamaUrl = Field(default_factory=lambda: ollama_host() or ollama_url(""))
    allow_remote: bool = False


def _written_as_time(typed: Any) -> Any:
    if not isinstance(typed, str | time):  # A bare 7 would be read as seven seconds past midnight.
        raise ValueError('write a time of day, such as "07:30"')
    return typed.strip().zfill(5) if isinstance(typed, str) else typed


def _without_offset(moment: time) -> time:
    if moment.tzinfo:
        raise ValueError("leave the offset out, and set timezone instead")
    return moment


def _as_typed(moment: time) -> str:
    return moment.isoformat("seconds" if moment.second else "minutes")


TimeOfDay = Annotated[
    time,
    BeforeValidator(_written_as_time),
    AfterValidator(_without_offset),
    PlainSerializer(_as_typed, when_used="json"),
]


class ScheduleSettings(_Section):
    enabled: bool = True
    sync_seconds: float = Field(300, ge=1, le=7 * 24 * 3600)
    plan_at: TimeOfDay = time(7)
    digest_at: TimeOfDay = time(20)


class FeedSettings(_Section):
    on_conflict: ConflictRule = "show"
    per_author: int = Field(3, ge=1, lt=2**63)
    daily_budget: int = Field(0, ge=0, lt=2**63)
    pictures: bool = True
    see_pictures: bool = True
    keep_days: int = Field(90, ge=1, le=36500)


class MemorySettings(_Section):
    scoring: Literal["tuned", "paper"] = "tuned"
    embedder: _OneLine = Field("intfloat/e5-small-v2", min_length=1)


class CareSettings(_Section):
    """When a chat gets a nudge toward rest and people."""

    nudges: bool = True
    long_minutes: int = Field(60, ge=5, le=24 * 60)
    late_from: TimeOfDay = time(23, 30)
    late_until: TimeOfDay = time(5)


class ReminderSettings(_Section):
    lead_minutes: int = Field(15, ge=0, le=7 * 24 * 60)
    morning_at: TimeOfDay = time(8)
    """When one for a whole day rings."""
    desktop: bool = True
    push_url: PushUrl = ""


class WebSettings(_Section):
    public_url: PublicUrl = ""
    allowed_hosts: tuple[HostName, ...] = ()
    """Further names, for the gateway's port too."""


class GatewaySettings(_Section):
    public_url: PublicUrl = ""
    folded: Literal["mark", "omit"] = "mark"
    wait_seconds: float = Field(2, ge=0, le=10)
    """For the verdicts on posts that an app sees before Guardian does."""


def _named_as_zone(typed: Any) -> Any:
    """In any case, and with spaces for underscores."""
    if zone := _zones().get("_".join(str(typed).lower().split())):
        return zone
    raise ValueError(_NAME_A_ZONE)


Zone = Annotated[ZoneInfo, BeforeValidator(_named_as_zone)]


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def _system_zone() -> ZoneInfo:
    try:
        return tzlocal.get_localzone()
    except (KeyError, ValueError, OSError):
        raise InputError(
            cause="Guardian cannot tell this computer's time zone.",
            fix='In config.toml, name one, as in timezone = "Europe/Lisbon".',
        ) from None


class Preferences(_Section):
    """All that config.toml can hold."""

    timezone: Zone = Field(default_factory=_system_zone, validate_default=False)
    model: ModelSettings = Field(default_factory=ModelSettings)
    schedule: ScheduleSettings = ScheduleSettings()
    feed: FeedSettings = FeedSettings()
    memory: MemorySettings = MemorySettings()
    care: CareSettings = CareSettings()
    reminders: ReminderSettings = ReminderSettings()
    web: WebSettings = WebSettings()
    gateway: GatewaySettings = GatewaySettings()


class Settings(Preferences, BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GUARDIAN_", env_nested_delimiter="__", env_ignore_empty=True)

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> Any:
        return sources["env_settings"], sources["init_settings"]


def load_settings(home: Home) -> Settings:
    saved = _read(home.config)
    try:
        overrides = EnvSettingsSource(Settings)()
        if isinstance(model := saved.get("model"), dict) and _names_other_backend(overrides, model):
            model.pop("name", None)  # It names a model of the saved backend.
        return Settings(**saved)
    except SettingsError as error:
        raise InputError(cause=f"A GUARDIAN_ variable is wrong: {error}.", fix="Correct or unset it.") from None
    except ValidationError as error:
        key, advice = _fault(error)
        cause = f"`{key}` is wrong: {advice}." if advice else _unknown(key)
        fix = f"Correct or remove it in {home.config}, or in {_variable(key)} if that is set."
        raise InputError(cause=cause, fix=fix) from None


def overridden() -> dict[str, str]:
    """The settings that the environment decides, each with its variable."""
    return {".".join(path): _variable(".".join(path)) for path in _paths(EnvSettingsSource(Settings)())}


def read_changes(changes: Mapping[str, Any]) -> Preferences:
    """With defaults for all else."""
    try:
        return Preferences.model_validate({"timezone": "UTC"} | _without_none(changes))
    except ValidationError as error:
        key, advice = _fault(error)
        raise (FieldError(key, advice) if advice else InputError(cause=_unknown(key), fix=_CHECK_SPELLING)) from None


def save_changes(home: Home, changes: Mapping[str, Any]) -> None:
    """All of them or none, keeping the user's own lines and comments. None brings a default back."""
    checked = read_changes(changes).model_dump(mode="json")
    load_settings(home)  # A fault that is in the file already stops the change too.
    document = _document(home)
    for *section, key in _paths(changes):
        table, asked, valid = document, changes, checked
        for name in section:
            table, asked, valid = table.setdefault(name, tomlkit.table()), asked[name], valid[name]
        if key not in valid:
            raise InputError(cause=_unknown(".".join([*section, key])), fix=_CHECK_SPELLING)
        if asked[key] is None:
            table.pop(key, None)
        else:
            table[key] = valid[key]
    if asked_of_model := changes.get("model"):
        _fit_model_name(document["model"], asked_of_model, _read(home.config).get("model", {}).get("backend"))
    write_private(home.config, tomlkit.dumps(document))


def save_model_choice(home: Home, chosen: ModelSettings) -> None:
    """Fills in what the file leaves open, and keeps the user's own lines and comments."""
    document = _document(home)
    section = document.setdefault("model", tomlkit.table())
    is_own_choice = not section.get("backend") and not section.get("name")
    if section.setdefault("backend", chosen.backend) == chosen.backend:
        if not str(section.get("name", "")).strip():
            section["name"] = chosen.name
        write_private(home.config, tomlkit.dumps(document) + (f"\n{_own_choice(section)}\n" if is_own_choice else ""))


def is_chosen_automatically(home: Home) -> bool:
    """Whether the file's model is still the one that the first run chose."""
    model = _read(home.config).get("model", {})
    return "backend" in model and _own_choice(model) in read_text(home.config).splitlines()


def _own_choice(model: Mapping[str, Any]) -> str:
    return f"# Guardian's own choice of model was: {model['backend']} {model.get('name', '')}".strip()


def _fit_model_name(model: Any, asked: Mapping[str, Any], former_backend: str | None) -> None:
    if "name" not in asked and former_backend not in (None, "none", model.get("backend")):
        model.pop("name", None)  # It names a model of the former backend.
    if model.get("backend") == "embedded" and re.fullmatch(r"[\w.-]+:[\w.-]+", model.get("name", "")):
        raise FieldError("model.name", "that name is one of Ollama's. Give one from Hugging Face, or leave it empty")


def _unknown(key: str) -> str:
    return f"`{key}` is not a setting."


def _fault(error: ValidationError) -> tuple[str, str | None]:
    """The setting, and what is wrong with it if there is such a setting."""
    fault = error.errors()[0]
    key = ".".join(part for part in fault["loc"] if isinstance(part, str))
    return key, None if fault["type"] == "extra_forbidden" else what_is_wrong(fault)


def _variable(key: str) -> str:
    return "GUARDIAN_" + key.upper().replace(".", "__")


def _paths(nested: Mapping[str, Any]) -> Iterator[tuple[str, ...]]:
    for name, value in nested.items():
        yield from [(name, key) for key in value] if isinstance(value, dict) else [(name,)]


def _without_none(nested: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in nested.items() if value is not None}
    return {name: _without_none(value) if isinstance(value, dict) else value for name, value in given.items()}


def _document(home: Home) -> Any:
    return tomlkit.parse(read_text(home.config) if home.config.exists() else "")


def _names_other_backend(overrides: dict[str, Any], saved_model: dict[str, Any]) -> bool:
    model = overrides.get("model")
    return isinstance(model, dict) and "backend" in model and saved_model.get("backend") not in (None, model["backend"])


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path)) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            cause=f"{path} is not valid TOML: {error}.",
            fix='Correct that line. Text goes in straight quotes, as in timezone = "Europe/Lisbon".',
        ) from None
