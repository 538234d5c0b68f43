"""A yes or no to the change that was just offered, and "undo"."""

import re

from connectors.errors import GuardianError
from guardian.companion.actions import Action, Actor
from guardian.companion.chat.answer import Answer, Heard
from guardian.store.actions import AddValue, ReviseValue, SnoozeValue
from guardian.store.lineage import link
from guardian.store.turns import Attachments, LooseEnds
from policies.meaning import REQUESTING, SURE, Clause
from policies.words import stems

_SURE_OF_A_YES, _WORDS_OF_AN_UNDO = 0.8, 3
_YES = ("yes", "yeah", "yep", "sure", "ok", "okay", "confirm", "ja", "sí", "si", "sì", "oui", "sim")
_COURTESIES, _ASSENT = stems("please thanks thank bitte"), stems("yes sure ahead confirm")
_ECHOES = {
    "add_value": stems("add mute hide fold block filter raise"),
    "remove_value": stems("remove unmute"),
    "forget": stems("forget delete erase wipe remove"),
    "move_reading": stems("move"),
}
_MAY_MEAN_OTHERWISE = "I have changed nothing, as you may mean something else. Shall I do it, yes or no?"


class Settling:
    def __init__(self, actor: Actor) -> None:
        self._actor = actor

    def settle(self, heard: Heard) -> tuple[Answer, list[Clause]] | None:
        """A yes counts only straight after the question."""
        offered = self._actor.get(heard.last.action_id) if heard.last.action_id else None
        is_waiting = offered is not None and offered.state == "proposed"
        if offered and is_waiting and self._is_a_plain_yes(heard.said.text, offered):
            return self._confirm(offered), list(heard.clauses)
        for clause in heard.all_of("yes", "no", "undo", "cancel"):
            is_bare = clause.act == "cancel" and not clause.slots and not heard.last.thread.uids  # "Cancel that"
            if offered and is_waiting and (clause.act in ("no", "undo") or is_bare):
                return self._about(self._actor.decline(offered.id), "All right. I have changed nothing."), [clause]
            if offered and is_waiting and clause.act == "yes":
                return self._take(offered, clause, heard), [clause]
            # "How do I undo a commit in git?" has a subject of its own.
            is_plain = clause.chance("undo") >= SURE and len(stems(heard.words(clause))) <= _WORDS_OF_AN_UNDO
            if (clause.act == "undo" and is_plain) or (is_bare and offered):
                return self._undo(offered), [clause]
        return None

    def _is_a_plain_yes(self, message: str, offered: Action) -> bool:
        """The word itself, and at most an echo of this kind of change: "yes, mute it", but not "yes, keep them"."""
        first, *rest = re.findall(r"\w+", message.lower()) or [""]
        said = stems(" ".join(rest)) - _COURTESIES
        if first not in _YES or "?" in message or (first.startswith("ok") and "forget" in rest):
            return False
        return said <= _ECHOES.get(offered.kind, set()) | _ASSENT and not {"no", "not", "but"} & set(rest)

    def _take(self, offered: Action, yes: Clause, heard: Heard) -> Answer:
        """A yes in other words. Not for a forgetting, which cannot be taken back for long."""
        is_clear = yes.chance("yes") >= _SURE_OF_A_YES and "?" not in heard.words(yes)
        said, verbs = stems(heard.words(yes)), set().union(*_ECHOES.values())
        if said & verbs:  # "Yes, mute tennis" is not a yes to muting football.
            is_clear &= said <= _ECHOES.get(offered.kind, set()) | _ASSENT | _COURTESIES | stems(
                offered.description.text
            )
        if is_clear and not (offered.memories or heard.all_of("no", "pick", "move", *REQUESTING)):
            return self._confirm(offered)
        return self._about(offered, "" if heard.all_of("move", "except", "extend") else _MAY_MEAN_OTHERWISE)

    def _confirm(self, offered: Action) -> Answer:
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
        if undone.kind not in ("noted", "save_posts"):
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
        return Answer(text, attached=Attachments(action.id, thread=LooseEnds(value_ids=tuple(value_ids))))
