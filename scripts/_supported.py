"""Says, before anything is downloaded, if the locked libraries have no build for this computer."""

import platform
import sys
import sysconfig

_ELSEWHERE = "You can run Guardian on another computer, and reach it from this one: see docs/gateway.md."


def what_is_missing(system: str, machine: str, release: str) -> str | None:
    """`release` is that of macOS, or on Linux that of glibc, and empty without it."""
    number = tuple(int(part) for part in release.split(".")[:2] if part.isdecimal())
    if system == "Darwin" and machine != "arm64":
        return f"PyTorch has no build for Intel Macs. On Apple silicon, use an arm64 Python. {_ELSEWHERE}"
    if system == "Darwin" and number < (14,):
        return f"PyTorch needs macOS 14 or newer, and this is {release}. Update macOS. {_ELSEWHERE}"
    if system == "Linux" and machine not in ("x86_64", "aarch64"):
        return f"PyTorch needs a 64-bit x86 or Arm system, and this is {machine}. {_ELSEWHERE}"
    if system == "Linux" and number < (2, 28):
        return f"PyTorch needs a Linux with glibc 2.28 or newer, such as Debian 10 or Ubuntu 20.04. {_ELSEWHERE}"
    if system not in ("Linux", "Darwin"):
        return f"Guardian runs on Linux and macOS. On Windows, run it inside WSL. {_ELSEWHERE}"
    return None


if __name__ == "__main__":
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        sys.exit("Guardian's libraries have no build for free-threaded Python. Name an ordinary one in PYTHON.")
    libc, libc_release = platform.libc_ver()
    release = platform.mac_ver()[0] or (libc_release if libc == "glibc" else "")
    sys.exit(what_is_missing(platform.system(), platform.machine(), release))
