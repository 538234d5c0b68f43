"""Moves, cancels or renames the commitments that an order was found to mean."""

from collections.abc import Sequence
from dataclasses import replace

from guardian.companion.commitments.book import moved_once
from guardian.companion.commitments.notebook import Notebook
from guardian.companion.commitments.noting import ask_if_in_doubt
from guardian.companion.commitments.orders import Order
from guardian.companion.commitments.placing import moved
from guardian.companion.commitments.wording import in_words, lead_in_words, occurrence_in_words, when_in_words
from guardian.understanding.time.terms import DAY
from policies.commitments import Commitment, Occurrence, Timing
from policies.values import WEEKDAYS


def change(order: Order, meant: Sequence[Occurrence], notebook: Notebook) -> None:
    for occurrence in meant:
        # An earlier time of the same series may just have changed it.
        latest = replace(
            occurrence, commitment=notebook.store.commitments.get(occurrence.commitment.uid) or occurrence.commitment
        )
        {"move": _move, "cancel": _cancel, "stop": _stop, "rename": _rename}.get(order.act, _remind)(
            order, latest, notebook
        )


def described(occurrence: Occurrence, order: Order) -> str:
    return f"{occurrence.commitment.title}, {occurrence_in_words(occurrence, order.at.date())}"


def _move(order: Order, old: Occurrence, notebook: Notebook) -> None:
    whole, moment = old.commitment, next(iter(order.moments), None)
    half = order.half if order.title else ""  # With no title, the hour that it had says more.
    found = moment and moved(old, moment, order.at, half=half, direction=order.direction)
    if not (moment and found) or found.is_past:
        notebook.mention(whole)
        text = f"{'That time has passed. ' if found else ''}To when shall I move {described(old, order)}?"
        notebook.ask(order, text, "when", uids=(whole.uid,))
        return
    # Straight after a series is noted, "make it 8" mends the series.
    is_a_mend = not (order.title or order.was) and whole.uid in notebook.spoken_of
    if found.timing.rule:
        versions = [replace(whole, timing=replace(found.timing, until=found.timing.until or whole.timing.until))]
    elif whole.timing.rule and (moment.from_now_on or is_a_mend):
        versions = [replace(whole, timing=_series_at(whole, old, found.timing))]
    else:
        versions = moved_once(old, found.timing)
    saved = [notebook.write(each) for each in versions][-1]
    _outdate(whole, notebook)
    notebook.lines.append(f"Moved: {saved.title}, to {when_in_words(saved, order.at)}.")
    ask_if_in_doubt(saved, found, order, notebook, moment)


def _series_at(whole: Commitment, old: Occurrence, once: Timing) -> Timing:
    rule = whole.timing.rule or ""
    if once.day.weekday() != old.day.weekday():
        before, after = (WEEKDAYS[each.weekday()][:2].upper() for each in (old.day, once.day))
        rule = ";".join(each.replace(before, after) if each.startswith("BYDAY") else each for each in rule.split(";"))
    return replace(once, rule=rule, until=whole.timing.until, skipped=whole.timing.skipped)


def _cancel(order: Order, old: Occurrence, notebook: Notebook) -> None:
    whole = old.commitment
    notebook.write(whole.without(old))
    _outdate(whole, notebook)
    notebook.lines.append(f"Cancelled: {described(old, order)}." + " The other times stay." * bool(whole.timing.rule))
    if whole.timing.rule and not order.was:
        notebook.ask(order, "Shall I end the whole series?", "series", uids=(whole.uid,))


def _stop(order: Order, old: Occurrence, notebook: Notebook) -> None:
    whole, last = old.commitment, old.own_day - DAY
    has_begun = whole.timing.rule and whole.timing.day <= last
    notebook.write(
        replace(whole, timing=replace(whole.timing, until=last)) if has_begun else replace(whole, cancelled=True)
    )
    notebook.lines.append(f"Cancelled: {described(old, order)}" + (", and all after it." if whole.timing.rule else "."))
    if whole.memory_id:
        notebook.store.memories.supersede(whole.memory_id, notebook.said.id)


def _rename(order: Order, old: Occurrence, notebook: Notebook) -> None:
    title = old.commitment.title
    new = title.replace(order.old_title, order.title) if order.old_title and order.old_title in title else order.title
    saved = notebook.write(replace(old.commitment, title=new))
    _outdate(old.commitment, notebook)
    notebook.lines.append(f"Renamed: {in_words(saved, order.at)}.")


def _remind(order: Order, old: Occurrence, notebook: Notebook) -> None:
    if order.lead is None:
        notebook.mention(old.commitment)
        if not notebook.versions:
            notebook.remarks.append(f"Already noted, with a reminder: {described(old, order)}.")
        return
    saved = notebook.write(replace(old.commitment, lead=order.lead))
    notebook.lines.append(f"Reminder set: {lead_in_words(order.lead)} {in_words(saved, order.at)}.")


def _outdate(old: Commitment, notebook: Notebook) -> None:
    if not old.timing.rule:
        for earlier in filter(None, (old.memory_id, old.changed_by)):
            notebook.store.memories.supersede(earlier, notebook.said.id)
