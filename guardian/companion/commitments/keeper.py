"""Carries out a message's orders on the commitments. Where it cannot tell which is meant, it asks."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from guardian.companion.commitments.changing import change, described
from guardian.companion.commitments.matching import Matches, at_the_time, called
from guardian.companion.commitments.notebook import Notebook
from guardian.companion.commitments.noting import note
from guardian.companion.commitments.orders import Order
from guardian.models.types import Embedder
from guardian.store import Store
from policies.commitments import Occurrence

_CHOICES_TOLD = 5
_VERBS = {"move": "move", "cancel": "cancel", "stop": "end", "rename": "rename", "remind": "remind you of"}


class Keeper:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._store, self._embedder = store, embedder

    def carry_out(self, order: Order, notebook: Notebook) -> None:
        is_of_another = order.act == "remind" and not order.when
        if order.act == "plan" or (order.act == "remind" and not is_of_another):
            note(order, notebook)
            return
        matches = self._meant(order, notebook)
        if order.is_told_as_a_fact and not (matches.found and matches.is_sure and order.moments):
            return
        if order.is_told_as_a_fact:
            self.change_or_ask(replace(order, is_sure=not order.moments[0].unread), matches, notebook)
        elif is_of_another and not (matches.found and matches.is_sure):
            note(order, notebook)
        elif matches.found:
            self.change_or_ask(order, matches, notebook)
        elif order.act == "move" and order.title and any(each.days or each.repeats for each in order.moments):
            note(replace(order, act="plan"), notebook)  # Guardian was never told of the old time.
        elif order.is_sure:
            named = f"called “{order.old_title or order.title}”" if order.title else "like that"
            notebook.remarks.append(f"I have nothing {named} in your plan, so I have changed nothing.")

    def change_or_ask(self, order: Order, matches: Matches, notebook: Notebook) -> None:
        found, verb = matches.found, _VERBS[order.act]
        firsts = list({each.commitment.uid: each for each in reversed(found)}.values())[::-1][:_CHOICES_TOLD]
        if order.is_sure and matches.is_sure and len(firsts) == 1:
            change(order, found if order.act == "cancel" else firsts, notebook)
            return
        notebook.mention(*(each.commitment for each in firsts))
        uids, named = tuple(each.commitment.uid for each in firsts), [described(each, order) for each in firsts]
        if len(firsts) == 1:
            notebook.ask(order, f"Shall I {verb} {named[0]}? I have changed nothing yet.", "whether", uids=uids)
        else:
            text = f"Which shall I {verb}: {'; or '.join(named)}? I have changed nothing yet."
            notebook.ask(order, text, "which", uids=uids)

    def coming(self, now: datetime, uids: Sequence[str] | None = None) -> list[Occurrence]:
        """With those of today that are over, which may yet be put off."""
        midnight, rows = now.replace(hour=0, minute=0), self._store.commitments
        held = rows.around(now.date()) if uids is None else filter(None, map(rows.get, uids))
        found = list(filter(None, (each.coming(now) or each.coming(midnight) for each in held)))
        return sorted(found, key=lambda each: each.order) if uids is None else found

    def called(self, title: str, among: Sequence[Occurrence]) -> Matches:
        return called(title, among, self._embedder)

    def _meant(self, order: Order, notebook: Notebook) -> Matches:
        coming = self.coming(order.at)
        title = order.old_title if order.act == "rename" else order.title
        spoken_of = [each for each in coming if each.commitment.uid in notebook.spoken_of]
        if order.act == "rename" and not order.title:
            return Matches([])
        if not title:
            then = (
                at_the_time(order.was, spoken_of, order.at) or at_the_time(order.was, coming, order.at)
                if order.was
                else []
            )
            if then or (spoken_of and not (order.was and order.act != "move")):
                return Matches(then or spoken_of)
            is_a_guess = order.is_sure and order.act in ("move", "cancel") and not order.was
            return Matches(coming if is_a_guess else [], is_sure=False)
        matches = self.called(title, coming)
        if order.act == "stop" and not order.is_sure:
            return Matches([each for each in matches.found if each.commitment.timing.rule and matches.is_sure])
        return self._at_its_time(order, matches) if order.was else _likeliest(order, matches, notebook)

    def _at_its_time(self, order: Order, matches: Matches) -> Matches:
        assert order.was
        if then := at_the_time(order.was, matches.found, order.at):
            return Matches(then)  # A name that half fits and a time that fits settle it.
        # "This week", said on a Sunday, is the one that is about to begin.
        is_now = order.was.is_vague and order.was.days[0].first <= order.at.date()
        return replace(matches, is_sure=matches.is_sure and (is_now or not order.was.days))


def _likeliest(order: Order, matches: Matches, notebook: Notebook) -> Matches:
    """Of several: not one that was just noted, nor one that is over, nor a mere reminder of another."""
    found, new = matches.found, {each.uid for each in notebook.versions}
    for is_wanted in (
        lambda each: each.commitment.uid not in new or order.act == "remind",
        lambda each: not each.is_over(order.at),
        lambda each: each.commitment.is_reminder == ("remind" in order.words.lower() and order.act != "remind"),
    ):
        found = list(filter(is_wanted, found)) or found
    return replace(matches, found=found)
