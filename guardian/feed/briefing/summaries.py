"""A sentence on a story. The call sees its public posts and nothing of the user, and can cause nothing."""

from collections.abc import Sequence
from dataclasses import replace

from guardian.feed.briefing.parts import Story
from guardian.feed.briefing.quarantine import Reporting, extracts_of
from guardian.models.generate import LoggedModel, Request
from guardian.models.kit import ModelKit
from guardian.models.prompting import Message, render
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.posts import text_hash
from guardian.store.summaries import SummaryRow, SummaryRows
from guardian.store.work import Task

_SENTENCES, _TOKENS = 1, 50


class Summaries:
    def __init__(self, store: Store, model: LoggedModel, models: ModelKit) -> None:
        self._store, self._rows, self._model, self._models = store, SummaryRows(store.db), model, models

    @property
    def can_be_written(self) -> bool:
        return self._model.capabilities is not None

    def added_to(self, story: Story) -> Story:
        logged = (self._store.outputs.generated(each.log_id) for each in self._standing(story))
        return replace(story, summary=next(filter(None, logged), None))

    def is_wanted(self, story: Story) -> bool:
        """Once for a story, and again when it has doubled or lost a post that was used."""
        return self.can_be_written and all(len(story.posts) >= 2 * each.story_size for each in self._standing(story))

    def write(self, story: Story) -> None:
        extracts = extracts_of([each.post for each in story.posts], self._models)
        used, texts = [story.posts[place] for place in extracts] or story.posts[:1], list(extracts.values())
        conduct = Reporting(texts, [each.post for each in story.posts], self._models)
        request = Request(
            purpose="summary",
            messages=[Message("user", render("summary", posts=texts))],
            second_try=[Message("user", render("summary", posts=texts[:1]))],
            inputs=[link("post", each.id) for each in used],
            max_tokens=_TOKENS,
            max_sentences=_SENTENCES,
            conduct=conduct,
            cut=conduct.fault_in,
        )
        sources = {each.id: text_hash(each.post.text) for each in used}
        try:
            written = self._model.write(request, lambda _: None) if texts else None
        finally:  # One may have been edited or deleted meanwhile.
            now = {each.id: text_hash(each.post.text) for each in self._store.posts.by_ids(sources)}
            self._store.work.add("withdraw", [post_id for post_id in sources if now.get(post_id) != sources[post_id]])
        self._rows.save(SummaryRow(sources, len(story.posts), written.log_id if written else None))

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
