"""The record, by subject."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from guardian.home import RECORD
from guardian.store.actions import Actions
from guardian.store.commitments import CommitmentRows
from guardian.store.corrections import Corrections
from guardian.store.database import Database
from guardian.store.days import Days
from guardian.store.examples import Examples
from guardian.store.facts import FactRows
from guardian.store.lineage import Lineage
from guardian.store.meanings import Meanings
from guardian.store.memories import Memories
from guardian.store.outputs import Outputs
from guardian.store.pictures import PictureRows
from guardian.store.posts import Posts
from guardian.store.proposals import Proposals
from guardian.store.questions import Questions
from guardian.store.rejections import Rejections
from guardian.store.scores import LIKENESS, Scores
from guardian.store.sources import Sources
from guardian.store.tellings import Tellings
from guardian.store.turns import Turns
from guardian.store.values import Values
from guardian.store.work import WorkQueue


class Store:
    def __init__(self, folder: Path, now: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.folder = folder
        self.db = db = Database(folder / RECORD)
        self.lineage = Lineage(db)
        self.work = WorkQueue(db)
        self.sources = Sources(db)
        self.posts = Posts(db)
        self.pictures = PictureRows(db)
        self.values = Values(db)
        self.scores = Scores(db)
        self.corrections = Corrections(db)
        self.examples = Examples(db)
        self.memories = Memories(db, self.lineage)
        self.meanings = Meanings(db)
        self.commitments = CommitmentRows(db, now)
        self.tellings = Tellings(db)
        self.facts = FactRows(db)
        self.outputs = Outputs(db, self.lineage)
        self.days = Days(db)
        self.questions = Questions(db)
        self.proposals = Proposals(db, self.outputs)
        self.actions = Actions(db)
        self.turns = Turns(db)
        self.rejections = Rejections(db)

    def judge_again(self) -> None:
        """Queues all that depends on which posts there are."""
        likeness = [LIKENESS] if self.corrections.under_no_value(limit=1) or self.examples.under_no_value() else []
        self.work.add("score", [value.id for value in self.values.all()] + likeness)
        self.work.add("brief")

    def verdicts_changed(self) -> None:
        """Queues what follows from verdicts."""
        self.work.add("brief")
        if self.db.state("filter_sync"):
            self.work.add("filters")
