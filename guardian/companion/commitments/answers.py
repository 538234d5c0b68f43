"""Takes a message as the answer to what Guardian has just asked about a commitment."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from guardian.companion.commitments.changing import change
from guardian.companion.commitments.keeper import Keeper
from guardian.companion.commitments.matching import at_the_time
from guardian.companion.commitments.notebook import Notebook
from guardian.companion.commitments.noting import note
from guardian.companion.commitments.orders import Order
from guardian.companion.commitments.wording import when_in_words
from guardian.store.turns import Clarification
from guardian.understanding.time import moments_of
from policies.commitments import Occurrence
from policies.meaning import SURE, Clause

_PICKS = {"first": slice(1), "second": slice(1, 2), "last": slice(-1, None), "all": slice(None)}
_WORDS_OF_AN_ANSWER = 7


def answer(
    asked: Clarification, order: Order, clause: Clause, now: datetime, keeper: Keeper, notebook: Notebook
) -> bool:
    """Whether the clause was an answer. `order` is the one that was asked about."""
    text, order = notebook.said.text, replace(order, is_sure=True)
    meant = keeper.coming(now, asked.uids)
    if order.was:
        meant = at_the_time(order.was, meant, now) or meant
    if clause.act == "no" and clause.chance("no") >= SURE:
        notebook.remarks.append("All right. I have left it as it is.")
        return True
    if asked.asks in ("when", "day"):
        return _at_that_time(asked, order, clause, now, meant, notebook)
    if asked.asks == "which":
        picked = _picked(clause, text, meant, now, keeper)
        change(order, picked, notebook)
        return bool(picked)
    if clause.act != "yes" or clause.chance("yes") < SURE:
        return False
    if asked.asks == "other_time" and asked.timing:
        for each in meant:
            saved = notebook.write(replace(each.commitment, timing=asked.timing))
            notebook.lines.append(f"Moved: {saved.title}, to {when_in_words(saved, now)}.")
    elif asked.uids:
        change(replace(order, act="stop") if asked.asks in ("instead", "series") else order, meant, notebook)
    else:
        note(order, notebook)
    return True


def _at_that_time(
    asked: Clarification, order: Order, clause: Clause, now: datetime, meant: Sequence[Occurrence], notebook: Notebook
) -> bool:
    text = notebook.said.text
    if clause.said("what", text) and clause.act != "pick":
        return False
    words = clause.said("when", text) or clause.said("was", text) or (text if _is_short(text) else "")
    moments = moments_of(words, now, language=order.language)
    if not moments or (moments[0].unread and clause.act not in ("move", "pick", "plan", "remind")):
        return False
    half = order.half or (clause.detail if clause.act == "move" else "")
    order = replace(order, half=half).with_when(f"{order.when} {words}" if asked.asks == "day" else words, now)
    if asked.timing and asked.timing.start:  # Only its day had passed.
        kept = {"starts": (asked.timing.start,), "ends": asked.timing.end, "by_the_clock": True}
        order = replace(order, moments=[each if each.starts else replace(each, **kept) for each in order.moments])  # type: ignore[arg-type]
    if asked.uids:
        change(order, meant, notebook)
    else:
        note(order, notebook)
    return True


def _picked(clause: Clause, text: str, among: list[Occurrence], now: datetime, keeper: Keeper) -> list[Occurrence]:
    if clause.act == "pick" and clause.detail:
        return among[_PICKS[clause.detail]]
    if clause.act != "pick" and not _is_short(text):
        return []
    title = clause.said("what", text) or text
    when = clause.said("was", text) or clause.said("when", text) or text
    by_name = keeper.called(title, among)
    if clause.said("what", text) and clause.act != "pick" and not by_name.found:  # It is about something else.
        return []
    by_time = [one for was in moments_of(when, now)[:1] for one in at_the_time(was, among, now)]
    return next((each for each in (by_time, by_name.found * by_name.is_sure) if len(each) == 1), [])


def _is_short(text: str) -> bool:
    return len(text.split()) <= _WORDS_OF_AN_ANSWER
