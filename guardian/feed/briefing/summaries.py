"""A sentence or two on a story. The call sees its public posts and nothing of the user, and can cause nothing."""

from collections.abc import Sequence
from dataclasses import replace

from guardian.feed.briefing.parts import Story
from guardian.models.generate import LoggedModel
from guardian.models.kit import ModelKit
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.posts import text_hash
from guardian.store.summaries import SummaryRow, SummaryRows
from guardian.store.work import Task


class Summaries:
    def __init__(self, store: Store, model: LoggedModel, models: ModelKit) -> None:
        self._store, self._rows, self._model, self._models = store, SummaryRows(store.db), model, models

    @property
    def can_be_written(self) -> bool:
        return False

    def added_to(self, story: Story) -> Story:
        logged = (self._store.outputs.generated(each.log_id) for each in self._standing(story))
        return replace(story, summary=next(filter(None, logged), None))

    def is_wanted(self, story: Story) -> bool:
        return False

    def write(self, story: Story) -> None:
        pass

    def withdraw(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """For the worker: blanks in the log what was written from posts that are edited or gone."""
        store = self._store
        with store.db.transaction():
            written = [child for each in tasks for child in store.lineage.children(link("post", str(each.subject)))]
            store.outputs.blank(ids_among(written, "output"))
            store.lineage.erase(written)
        return tasks

    def _standing(self, story: Story) -> list[SummaryRow]:
        """Those whose posts are all still in the story, and unchanged."""
        hashes = {each.id: text_hash(each.post.text) for each in story.posts}
        return [each for each in self._rows.under(hashes) if each.sources.items() <= hashes.items()]
