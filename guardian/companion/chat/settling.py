"""A yes or no to the change that was just offered, and "undo"."""

from connectors.errors import GuardianError
from guardian.companion.actions import Action, Actor
from guardian.companion.chat.answer import Answer, Heard
from guardian.companion.listening import Listener
from guardian.store.actions import AddValue, ReviseValue, SnoozeValue
from guardian.store.lineage import link
from guardian.store.turns import Attachments, Thread
from policies.meaning import REQUESTING, SURE, Clause
from policies.words import stems

_SURE_OF_A_YES = 0.8
_KINDS = {"wish": "add_value", "unmute": "remove_value", "forget": "forget"}
_MAY_MEAN_OTHERWISE = "I have changed nothing, as you may mean something else. Shall I do it, yes or no?"


class Settling:
    def __init__(self, actor: Actor, listener: Listener) -> None:
        self._actor, self._listener = actor, listener

    def settle(self, heard: Heard) -> tuple[Answer, list[Clause]] | None:
        """A yes counts only straight after the question."""
        offered = self._actor.get(heard.last.action_id) if heard.last.action_id else None
        is_waiting = offered is not None and offered.state == "proposed"
        for clause in heard.all_of("yes", "no", "undo", "cancel"):
            is_bare = clause.act == "cancel" and not clause.slots and not heard.last.thread.uids  # "Cancel that"
            if offered and is_waiting and (clause.act in ("no", "undo") or is_bare):
                return self._about(self._actor.decline(offered.id), "All right. I have changed nothing."), [clause]
            if offered and is_waiting and clause.act == "yes":
                echoes = [each for each in heard.clauses if _echoes(each, offered, heard)]
                return self._confirm(offered, clause, heard.without(*echoes)), [clause, *echoes]
            if (clause.act == "undo" and clause.chance("undo") >= SURE) or (is_bare and offered):
                return self._undo(offered), [clause]
        return None

    def _confirm(self, offered: Action, yes: Clause, heard: Heard) -> Answer:
        words = heard.words(yes)
        is_plain = yes.chance("yes") >= _SURE_OF_A_YES and "?" not in words
        is_plain &= not heard.all_of("no", "pick", "move", *REQUESTING)
        if offered.memories:  # A forgetting cannot be taken back for long. In "yes, keep them", the rest must agree.
            is_plain &= len(heard.clauses) == 1 and self._listener.acts_in(words.partition(" ")[2]) <= {"yes", "forget"}
            is_plain &= "forget it" not in words.lower()  # Which may mean "never mind".
        if not is_plain:
            return self._about(offered, "" if heard.all_of("move", "except", "extend") else _MAY_MEAN_OTHERWISE)
        try:
            return self._about(self._actor.confirm(offered.id), "Done. Say “undo” if you change your mind.")
        except GuardianError as error:
            return Answer(str(error))

    def _undo(self, offered: Action | None) -> Answer:
        """Past a change that is for good, it asks first: the user may have meant that one."""
        done = self._actor.done()
        if not done:
            return Answer("I have changed nothing that I could undo.")
        meant = offered if offered and offered.can_undo and not done[0].can_undo else done[0]
        try:
            undone = self._actor.undo(meant.id)
        except GuardianError as error:
            before = next((each for each in done if each.can_undo), None)
            if meant.can_undo or before is None:
                return Answer(str(error))
            offer = f"Say “undo” again to take back an earlier change, of which I said: {before.description.text}"
            inputs = [link("output", before.description.log_id)]
            return Answer(f"{error} {offer}", inputs=inputs, attached=Attachments(before.id))
        if undone.kind != "noted":
            return self._about(undone, "I have undone that.")
        inputs = [link("output", undone.description.log_id)]
        text = f"I have undone this: “{' '.join(undone.description.text.split())}”"
        return Answer(text, inputs=inputs, attached=Attachments(noted_id=undone.id))

    def _about(self, action: Action, text: str) -> Answer:
        value_ids: list[str] = []
        for change in self._actor.changes_of(action.id):
            if isinstance(change, AddValue):
                value_ids += change.value_ids
            elif isinstance(change, ReviseValue | SnoozeValue):
                value_ids.append(change.value_id)
        return Answer(text, attached=Attachments(action.id, thread=Thread(value_ids=tuple(value_ids))))


def _echoes(clause: Clause, offered: Action, heard: Heard) -> bool:
    """The "mute it" of "yes, mute it": the same kind of change, and no word but its verb."""
    return _KINDS.get(clause.act) == offered.kind and len(stems(heard.words(clause))) <= 1
