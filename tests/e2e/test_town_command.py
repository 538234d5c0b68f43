import json
import subprocess

from tests.support.processes import PROGRAMS, wait_for
from tests.support.towns import HAMLET


def test_a_town_on_the_smallest_model_survives_a_kill(guardian, tmp_path):
    (file := tmp_path / "hamlet.toml").write_text("talks_a_day = 0\n" + HAMLET)
    saved = guardian.home / "towns" / "1" / "run-0.json"
    with subprocess.Popen([PROGRAMS / "guardian", "town", "run", file], env=guardian.env) as killed:
        try:
            wait_for(lambda: saved.exists() and json.loads(saved.read_text())["model_calls"])
        finally:
            killed.kill()
    town = guardian.json("town", "run", file)
    assert (town["id"], town["state"], town["news"][0]["knew_first"]) == ("1", "done", 1)
    assert 2 <= town["model_calls"] <= 24
    assert "no forecast" in guardian.output("town", "show", "1")
    assert "[AI] smollm2:135m" in guardian.output("town", "log", "1")
