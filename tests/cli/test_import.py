import os
import subprocess

import pytest

from tests.support.processes import PROGRAMS


@pytest.fixture
def diary(tmp_path):
    (tmp_path / "Diary").mkdir()
    (tmp_path / "Diary" / "a.md").write_text("# 03/01/2026\nSnow.", encoding="utf-16")
    (tmp_path / "more.json").write_text('["Rain."]')
    return [str(tmp_path / "Diary"), str(tmp_path / "more.json")]


def test_with_no_terminal_an_ambiguous_date_stops_it_and_an_order_lets_it_through(guardian, diary):
    assert "“03/01/2026” can be read in two ways" in guardian.failure("memory", "import", *diary)

    done = guardian.json("memory", "import", *diary, "--date-order", "month-first")
    assert (done["added"], done["first_day"]) == (2, "2026-03-01")
    assert "Diary  files: 2, memories: 2" in guardian.output("memory", "imports")
    assert guardian.output("memory", "remove-import", done["id"]).strip() == "Removed."


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="It needs a terminal.")
def test_at_a_terminal_it_asks_for_the_order_and_then_for_a_yes(guardian, diary):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"day\ny\n")
    command = [PROGRAMS / "guardian", "memory", "import", *diary]
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True, env=guardian.env, timeout=120)
    os.close(keyboard)
    os.close(terminal)

    assert "Memories to add: 2." in done.stderr
    assert "The entries run from 2026-01-03 to 2026-01-03." in done.stdout
