"""Notes a new commitment or a reminder, or asks what is missing."""

from dataclasses import replace
from datetime import timedelta

from guardian.companion.commitments.book import new_uid, sources_of
from guardian.companion.commitments.notebook import Notebook
from guardian.companion.commitments.orders import Order
from guardian.companion.commitments.placing import Placed, placed
from guardian.companion.commitments.wording import in_words, lead_in_words, when_in_words
from guardian.models.prompting import clipped
from guardian.understanding.time import Moment
from policies.commitments import MAX_TITLE_LENGTH, Commitment
from policies.words import stems

_NEARLY_A_YEAR = timedelta(days=330)


def note(order: Order, notebook: Notebook) -> None:
    if not order.moments:
        if order.is_sure:
            unread = f"I could not place “{order.when}”. " if order.when else ""
            notebook.ask(order, f"{unread}When is “{title_of(order)}”? I have not noted it yet.", "when")
        return
    for moment in order.moments:
        if moment.length and not (moment.days or moment.starts or moment.repeats):  # "Timer, 20 minutes"
            minutes = moment.length // timedelta(minutes=1)
            moment = order.with_when(f"in {minutes} minutes", order.at).moments[0] if order.act == "remind" else moment
        if moment.is_vague and not moment.repeats:
            if order.is_sure:
                notebook.ask(order, f"On which day is “{title_of(order)}”? I have not noted it yet.", "day")
        elif found := placed(moment, order.at, order.half):
            note_at(found, order, notebook, moment)
        elif order.is_sure:
            notebook.ask(order, f"When is “{title_of(order)}”? I have not noted it yet.", "when")


def note_at(found: Placed, order: Order, notebook: Notebook, moment: Moment) -> None:
    new = Commitment(
        *(new_uid(), title_of(order), found.timing, order.act == "remind", order.lead),
        memory_id=order.said.id,
        words=order.words,
    )
    if found.is_past:
        if order.is_sure:
            text = f"{when_in_words(new, order.at)} has passed, so I have not noted “{new.title}”. When is it?"
            notebook.ask(order, text, "when", timing=found.timing)
        return
    namesakes = _namesakes(new, order, notebook)
    if twin := next((each for each in namesakes if _is_told_again(each, new)), None):
        notebook.mention(twin)
        if order.is_sure:
            notebook.remarks.append(f"Already noted: {in_words(twin, order.at)}.")
    elif not order.is_sure:
        notebook.ask(order, f"Shall I note “{new.title}” for {when_in_words(new, order.at)}?", "whether")
    else:
        vague = next((each for each in namesakes if each.timing == replace(new.timing, start=None, end=None)), None)
        saved = notebook.write(replace(vague, timing=new.timing) if vague else new)
        lead = f", with a reminder {lead_in_words(order.lead)}" if order.lead else ""
        notebook.lines.append(f"{'Reminder set' if saved.is_reminder else 'Noted'}: {in_words(saved, order.at)}{lead}.")
        ask_if_in_doubt(saved, found, order, notebook, moment)
        rivals = [each for each in namesakes if not (each.timing.rule or each.is_reminder or each.uid == saved.uid)]
        if len(rivals) == 1 and not (saved.is_reminder or notebook.question):
            text = f"Does that replace the one on {when_in_words(rivals[0], order.at)}?"
            notebook.ask(order, text, "instead", uids=(rivals[0].uid,))
            notebook.inputs += sources_of(rivals[0])


def ask_if_in_doubt(saved: Commitment, found: Placed, order: Order, notebook: Notebook, moment: Moment) -> None:
    if moment.unread:
        notebook.remarks.append(f"I was unsure of “{moment.unread}”: is that the right time?")
    elif found.other:
        text = f"Did you mean {when_in_words(replace(saved, timing=found.other), order.at)} instead?"
        notebook.ask(order, text, "other_time", uids=(saved.uid,), timing=found.other)
    elif moment.days and _NEARLY_A_YEAR < saved.timing.day - order.at.date() < timedelta(days=365):
        notebook.remarks.append("That date has just passed, so I took the next year's. Is that right?")
    elif not (moment.days or moment.repeats) and order.act != "move" and saved.timing.day > order.at.date():
        notebook.remarks.append("That time has passed today, so I took tomorrow. Is that right?")


def title_of(order: Order) -> str:
    """With no title of its own, the clause stands for one."""
    if order.title or order.act == "remind":
        return order.title or "Reminder"
    return clipped(
        (order.words.replace(order.when, " ") if order.when else order.words).strip(" ,.:;!") or "Appointment",
        MAX_TITLE_LENGTH,
    )


def _namesakes(new: Commitment, order: Order, notebook: Notebook) -> list[Commitment]:
    held = notebook.store.commitments.around(order.at.date())
    own = {each.uid for each in notebook.versions}
    same = (each for each in held if (stems(each.title) or each.title) == (stems(new.title) or new.title))
    return [each for each in same if each.uid not in own and each.coming(order.at)]


def _is_told_again(old: Commitment, new: Commitment) -> bool:
    day = new.timing.day
    falls_then = any(old.timing.first_days(day, day)) and new.timing.rule in (None, old.timing.rule)
    return falls_then and new.timing.start in (None, old.timing.start) and new.lead in (None, old.lead)
