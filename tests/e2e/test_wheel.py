import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[2]
DATA = ["web/templates/*", "web/static/*", "prompts/*", "store/migrations/*.sql", "demo/*.toml"]
DATA += ["understanding/wishes/weights*.npz", "understanding/wishes/examples/typed/*", "understanding/time/*.toml"]
DATA += ["feed/briefing/personal/*.npz"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT], check=True)
    with ZipFile(next(folder.glob("*.whl"))) as built:
        built.extractall(folder / "unpacked")
    return folder / "unpacked"


@pytest.mark.parametrize("pattern", DATA)
def test_the_wheel_holds_every_file_that_guardian_reads(wheel, pattern):
    packed, source = ({path.name for path in (root / "guardian").glob(pattern)} for root in (wheel, ROOT))
    assert packed == source != set()


def test_the_wheel_runs_the_demo_outside_the_checkout(wheel):
    script = "import guardian.cli, sys; print(guardian.cli.__file__, file=sys.stderr); guardian.cli.main()"
    command, env = [sys.executable, "-c", script, "--demo", "sync"], os.environ | {"GUARDIAN_MODEL__BACKEND": "none"}
    done = subprocess.run(command, cwd=wheel, env=env, capture_output=True, text=True)
    assert (done.returncode, str(wheel) in done.stderr, " new, " in done.stdout) == (0, True, True), done.stderr
