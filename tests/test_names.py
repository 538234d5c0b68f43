import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_classes_below_the_api_and_the_commands_share_a_name():
    homes = defaultdict(list)
    for file in (each for package in ("guardian", "connectors", "policies") for each in (ROOT / package).rglob("*.py")):
        if not {"web", "cli"} & set(file.relative_to(ROOT).parts):
            for node in ast.parse(file.read_text()).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(file.relative_to(ROOT))
    assert len(homes) > 100
    assert {name: files for name, files in homes.items() if files[1:]} == {}
