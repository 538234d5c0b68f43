import pytest
from typer.testing import CliRunner

from guardian.cli import upkeep
from guardian.upkeep.archive import export_to
from tests.support.posts import receive


@pytest.mark.parametrize(
    ("typed", "said", "posts"),
    [
        ("n\n", "of the 3 posts here, and of any", 3),
        ("y\n", "of the 3 posts here, and of any", 1),
        (None, "took the place of the 3 posts here", 1),
    ],
)
def test_it_says_how_many_posts_it_replaces_and_asks_at_a_terminal(app, tmp_path, monkeypatch, typed, said, posts):
    receive(app, "Exported")
    export_to(app.home, tmp_path / "all.zip")
    receive(app, "Later", "Later still")
    monkeypatch.setattr(upkeep, "is_at_a_terminal", lambda: typed is not None)

    result = CliRunner().invoke(upkeep.commands, ["restore", str(tmp_path / "all.zip")], input=typed, obj=False)
    assert said in result.output
    assert app.store.db.scalar("SELECT count(*) FROM posts") == posts
