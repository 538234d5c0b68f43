import ast
import runpy
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PACKAGES = ("guardian", "connectors", "policies")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
what_is_missing = runpy.run_path(str(ROOT / "scripts" / "_supported.py"))["what_is_missing"]


def by_name(lines):
    return {canonicalize_name(each.name): each for each in map(Requirement, lines)}


def test_every_library_that_guardian_imports_is_declared():
    imported = set()
    for source in (path for name in PACKAGES for path in (ROOT / name).rglob("*.py")):
        for node in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) else []
            imported |= {name.partition(".")[0] for name in names}
    providers = packages_distributions()
    needed = {canonicalize_name(providers[name][0]) for name in imported - {*sys.stdlib_module_names, *PACKAGES}}
    assert needed - by_name(PROJECT["dependencies"]).keys() == set()


def test_the_lock_has_a_version_for_every_requirement():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    locked = by_name(line for line in lines if not line.startswith("#"))
    for name, wanted in by_name(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]).items():
        [pin] = locked[name].specifier
        assert (pin.operator, pin.version in wanted.specifier) == ("==", True), name


@pytest.mark.parametrize(
    ("computer", "told"),
    [
        (("Darwin", "x86_64", "15.1"), "Intel Macs"),
        (("Darwin", "arm64", "13.6.1"), "macOS 14"),
        (("Linux", "armv7l", "2.36"), "64-bit"),
        (("Linux", "x86_64", "2.17"), "glibc 2.28"),
        (("Linux", "x86_64", ""), "glibc 2.28"),
        (("Windows", "AMD64", ""), "WSL"),
    ],
)
def test_a_computer_with_no_wheels_is_told_what_it_needs(computer, told):
    assert told in what_is_missing(*computer)


@pytest.mark.parametrize("computer", [("Darwin", "arm64", "14.0"), ("Linux", "aarch64", "2.28")])
def test_a_computer_with_wheels_is_let_through(computer):
    assert what_is_missing(*computer) is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a CPU build of its own")
@pytest.mark.parametrize("is_reachable", [True, False])
def test_the_cpu_build_is_tried_first_and_installing_goes_on_without_it(tmp_path, is_reachable):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (programs := tmp_path / ".venv" / "bin").mkdir(parents=True)
    (programs / "python").symlink_to(sys.executable)
    (programs / "pip").write_text(
        f'#!/bin/sh\necho "$@" >>calls\ncase "$*" in *whl/cpu*) exit {int(not is_reachable)};; esac'
    )
    (programs / "pip").chmod(0o755)
    told = [
        subprocess.run([tmp_path / "scripts" / "_install"], capture_output=True, text=True, check=True).stderr
        for _ in range(2)
    ]
    torch, guardian = (tmp_path / "calls").read_text().splitlines()
    assert (torch.endswith("whl/cpu torch"), guardian.endswith("constraints.txt --editable .")) == (True, True)
    assert ("usual one is taken" not in told[0], told[1]) == (is_reachable, "")
