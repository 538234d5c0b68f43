"""Writes the file by which systemd or launchd starts Guardian at login. It starts and stops nothing itself."""

import os
import plistlib
import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from connectors.errors import InputError, NotFoundError, NotReadyError
from guardian.home import Home, disk_explained, write_private

_LABEL = "local.guardian"
# A service gets none of the shell's variables, and without these it would not find its models or the network.
_CARRIED_OVER = re.compile(
    r"GUARDIAN_\w+|HF_(?:HOME|ENDPOINT|ASSETS_CACHE|HUB_\w+)|XDG_CACHE_HOME|OLLAMA_(?:HOST|CONTEXT_LENGTH|KEEP_ALIVE)"
    r"|(?i:https?|all|no)_(?:proxy|PROXY)|SSL_CERT_(?:FILE|DIR)|REQUESTS_CA_BUNDLE"
)
_LINGER = "It stops when you log out. On a machine that should run it with nobody there, run:\n  loginctl enable-linger"
_UNIT = """[Unit]
Description=Guardian, an AI companion and attention guardian

[Service]
ExecStart={command}
{environment}
Restart=on-failure
RestartSec=30
# The link that signs a browser in is printed there, and belongs in no log.
StandardOutput=null
StandardError=journal

[Install]
WantedBy=default.target
"""


@dataclass(frozen=True)
class Service:
    path: Path
    start: str
    stop: str
    """The commands that the user runs."""
    after_logout: str
    """What becomes of it then."""


def service_for(platform: str = sys.platform) -> Service:
    if platform == "darwin":
        path = Path.home() / "Library" / "LaunchAgents" / f"{_LABEL}.plist"
        start = f"launchctl bootstrap gui/$(id -u) {shlex.quote(str(path))}"
        return Service(path, start, f"launchctl bootout gui/$(id -u)/{_LABEL}", "It stops when you log out.")
    if platform == "linux":
        path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user/guardian.service"
        start = "systemctl --user daemon-reload && systemctl --user enable --now guardian"
        return Service(path, start, "systemctl --user stop guardian && systemctl --user daemon-reload", _LINGER)
    raise NotReadyError(
        cause="Guardian can install a service only on Linux and macOS.",
        fix="Have your system run `guardian serve --no-browser` at login.",
    )


def install(service: Service, home: Home, program: Path, options: Sequence[str]) -> None:
    command = [str(program), "serve", "--no-browser", *options]
    carried = {name: value for name, value in os.environ.items() if _CARRIED_OVER.fullmatch(name)}
    environment = carried | {"GUARDIAN_HOME": str(home.root)}
    if not "".join([*command, *environment, *environment.values()]).isprintable():
        raise InputError(cause="A path or a variable holds a control character.", fix="Rename or unset it.")
    home.create()
    is_agent = service.path.suffix == ".plist"
    with disk_explained(service.path):
        service.path.parent.mkdir(parents=True, exist_ok=True)
    write_private(service.path, _agent(command, environment, home) if is_agent else _unit(command, environment))


def uninstall(service: Service) -> None:
    if not service.path.exists():
        raise NotFoundError(cause=f"There is no service at {service.path}.", fix="Nothing needs removing.")
    with disk_explained(service.path):
        service.path.unlink()
        (service.path.parent / "default.target.wants" / service.path.name).unlink(missing_ok=True)


def _unit(command: Sequence[str], environment: dict[str, str]) -> str:
    # systemd expands variables in the arguments, but not in the program's path.
    words = [command[0], *(word.replace("$", "$$") for word in command[1:])]
    return _UNIT.format(
        command=" ".join(map(_for_systemd, words)),
        environment="\n".join(f"Environment={_for_systemd(f'{name}={value}')}" for name, value in environment.items()),
    )


def _for_systemd(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _agent(command: Sequence[str], environment: dict[str, str], home: Home) -> str:
    agent = {
        "Label": _LABEL,
        "ProgramArguments": list(command),
        "EnvironmentVariables": environment,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "StandardErrorPath": str(home.root / "service.log"),
    }
    return plistlib.dumps(agent).decode()
