"""A notification on this computer's desktop. Its words travel as data, and are never part of a script."""

import html
import os
import subprocess
import sys

from connectors.errors import UnavailableError

_SECONDS = 10
_APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
# Windows shows a toast only in the name of an installed app, so it borrows PowerShell's.
_POWERSHELL = r"""
$ErrorActionPreference = 'Stop'
$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$toast = $toasts::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02)
$lines = $toast.GetElementsByTagName('text')
$lines.Item(0).InnerText = $env:NOTICE_HEADING
$lines.Item(1).InnerText = $env:NOTICE_TEXT
$notifier = $toasts::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe')
$notifier.Show([Windows.UI.Notifications.ToastNotification]::new($toast))
"""


def show_on_desktop(heading: str, text: str, platform: str = sys.platform) -> None:
    command, variables = _command(heading, text, platform)
    try:
        environment = {**os.environ, **variables}
        subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS, check=True
        )
    except (OSError, UnicodeError, subprocess.SubprocessError) as error:
        what = "is not installed" if isinstance(error, FileNotFoundError) else "failed"
        raise UnavailableError(
            cause=f"No desktop notification was shown, because {command[0]} {what}.",
            fix="Check that it works where Guardian runs, or turn reminders.desktop off.",
        ) from None


def _command(heading: str, text: str, platform: str) -> tuple[list[str], dict[str, str]]:
    if platform == "darwin":
        return ["osascript", "-e", _APPLESCRIPT, "--", heading, text], {}
    if platform == "win32":
        variables = {"NOTICE_HEADING": heading, "NOTICE_TEXT": text}
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", _POWERSHELL], variables
    # notify-send reads backslashes as escapes, and the desktop reads markup.
    plain = html.escape(text, quote=False).replace("\\", "\\\\")
    return ["notify-send", "--app-name=Guardian", "--", heading, plain], {}
