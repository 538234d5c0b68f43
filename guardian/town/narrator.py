"""The town's way to the language model. It asks each prompt once, counts the calls, and marks all as fiction."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace

from guardian.models.generate import LoggedModel, Request
from guardian.store import Store
from guardian.store.posts import text_hash
from policies.conduct import BREACHES, Breach, breach_of_draft
from policies.disclosure import FICTION_NOTICE, Generated

MOST_TRIES = 2


class Fiction:
    """A resident may have a body, feelings and views. None may give a link or a number, or deny being an AI."""

    def breach_in(
        self, sentence: str, *, before: str, asked: str, record: Sequence[str], trusted: Sequence[str], is_a_draft: bool
    ) -> Breach | None:
        kind = breach_of_draft(sentence, before=before, asked=asked, trusted=trusted)
        return BREACHES[kind] if kind else None


class Manners:
    """Toward the user, who may want the model. These are for a call that is the user's own."""

    def wait(self) -> None:
        """Before a call."""

    def must_break_off(self) -> bool:
        return False


class _BrokenOffError(Exception):
    pass


class Narrator:
    def __init__(self, model: LoggedModel, log: Store, manners: Manners) -> None:
        self._model, self._log, self._manners = model, log, manners

    def prepare(self) -> None:
        self._model.prepare()

    def write_counting(self, request: Request, fault_in: Callable[[str], str | None]) -> tuple[Generated | None, int]:
        """With the number of tries. Kept replies make resuming quick, and runs differ only where their prompts do."""
        db, key = self._log.db, "reply " + text_hash(repr(list(request.messages)))
        if (kept := db.state(key)) is None:
            written, tries = self._ask(replace(request, purpose=f"fiction: {request.purpose}"), fault_in)
            db.set_state(key, kept := json.dumps([written and written.log_id, tries]))
        log_id, tries = json.loads(kept)
        return as_fiction(found) if (found := self._log.outputs.generated(log_id)) else None, tries

    def _ask(self, request: Request, fault_in: Callable[[str], str | None]) -> tuple[Generated | None, int]:
        def unless_wanted(_sentence: str, _so_far: str) -> None:
            if self._manners.must_break_off():
                raise _BrokenOffError

        while True:
            self._manners.wait()
            before = self._model.calls
            try:
                return self._model.write(replace(request, cut=unless_wanted), fault_in), self._model.calls - before
            except _BrokenOffError:
                continue


def as_fiction(written: Generated) -> Generated:
    return replace(written, disclosure=replace(written.disclosure, notice=FICTION_NOTICE))
