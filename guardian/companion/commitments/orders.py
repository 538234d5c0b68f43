"""What one clause asks of the commitments, with its times read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from guardian.clock import Clock
from guardian.models.prompting import clipped
from guardian.models.types import Embedder
from guardian.understanding.messages.occasions import occasion_of
from guardian.understanding.time import Moment, Period, days_named_in, direction_in, moments_of
from policies.commitments import MAX_TITLE_LENGTH
from policies.languages import likely_language
from policies.meaning import PLANNING, SURE, Act, Clause
from policies.memories import Memory

_KIN: tuple[tuple[Act, ...], ...] = (("plan", "remind"), ("move",), ("cancel", "stop"), ("rename",))
_WORTH_ASKING = 0.25
_DETERMINERS = ("a", "an", "the", "my", "our")
_SURE_TO_TAKE_AWAY = 0.8
"""A wrong new commitment is in the way. A wrong cancellation may be a missed one."""
_OFFICES_OPEN, _FITS_BOTH_HALVES, _WORTH_A_QUESTION = 7, range(5, 12), range(6, 9)

Translator = Callable[[str, Memory], str | None]
"""Puts words of time, from that memory, into English."""


@dataclass(frozen=True)
class Order:
    act: Act
    said: Memory
    place: int
    """Of its clause in the message."""
    words: str
    at: datetime
    """When it was said, locally."""
    is_sure: bool = True
    title: str = ""
    old_title: str = ""
    when: str = ""
    moments: Sequence[Moment] = ()
    was: Moment | None = None
    lead: int | None = None
    half: str = ""
    direction: int = 0
    language: str = "en"
    is_told_as_a_fact: bool = False
    """It counts only if it names a commitment and a time."""

    def with_when(self, words: str, at: datetime) -> "Order":
        return replace(self, when=words, moments=moments_of(words, at, self.half, self.language), at=at)


class Orders:
    def __init__(self, embedder: Embedder, clock: Clock) -> None:
        self._embedder, self._clock = embedder, clock

    def of(self, said: Memory, clauses: Sequence[Clause], translate: Translator | None = None) -> list[Order]:
        """With those that are only possible. A time with no day takes that of its neighbour in the message."""
        found = [
            self.at(said, clauses, place, act, translate)
            for place, clause in enumerate(clauses)
            if (act := _act_of(clause))
        ]
        found = [each for each in found if not _is_only_a_lead_in(each, found)]
        return [_on_the_day_told(_on_the_day_of_another(order, found), clauses) for order in found]

    def at(
        self, said: Memory, clauses: Sequence[Clause], place: int, act: Act, translate: Translator | None = None
    ) -> Order:
        clause, text, at = clauses[place], said.text, self._clock.local(said.at)
        language, kin = likely_language(text), next(each for each in _KIN if act in each)
        bar = _SURE_TO_TAKE_AWAY if "cancel" in kin else SURE
        # Whether it is new or moved, the rows will show.
        chance = clause.chance(*kin) if "cancel" in kin else clause.chance("plan", "remind", "move", "rename")
        title, when = _title_and_time(clause, text, at, language)
        order = Order(
            *(act, said, place, clause.words(text), at),
            is_sure=clause.act in PLANNING and chance >= bar,
            title=_as_a_title(title),
            old_title=clause.said("old", text),
            was=next(iter(moments_of(clause.said("was", text), at, language=language)), None),
            half=clause.detail if clause.act in PLANNING else "",
            direction=direction_in(clause.words(text), language),
            language=language,
            is_told_as_a_fact=clause.act == "changed" and act == "move" and not clause.said("when", text),
        ).with_when(when, at)
        is_unread = order.when and (not order.moments or (order.moments[0].unread and language != "en"))
        if translate and is_unread and order.is_sure and (english := translate(order.when, said)):
            # A model may get it wrong, so the user is asked too.
            moments = [replace(each, unread=order.when) for each in moments_of(english, at, order.half)]
            order = replace(order, moments=moments or order.moments)
        else:
            order = self._in_the_likely_half(order)
        return _with_lead(order, clause.said("lead", text))

    def _in_the_likely_half(self, order: Order) -> Order:
        """For an hour with no am or pm. The tagger goes mostly by the hour, so a telling title overrules it."""
        hours = [each.starts[0].hour % 12 for each in order.moments if len(each.starts) > 1]
        if not (hours and order.title) or order.half == "either":
            return order
        office = "am" if hours[0] >= _OFFICES_OPEN else "pm"
        half = {"early": "am", "office": office, "evening": "pm"}.get(occasion_of(order.title, self._embedder))
        if half and hours[0] in _FITS_BOTH_HALVES:
            return replace(order, half=half).with_when(order.when, order.at)
        is_in_doubt = hours[0] in _WORTH_A_QUESTION and order.act != "move"
        return replace(order, half="either") if is_in_doubt else order


def _act_of(clause: Clause) -> Act | None:
    if clause.act in PLANNING:
        return clause.act
    if (
        clause.act == "changed"
        and clause.detail == "detail"
        and {"what", "value"} <= {each.role for each in clause.slots}
    ):
        return "move"  # "Nails is 4 now", if there is such a commitment.
    if clause.act == "ended" and clause.detail == "habit":  # "I've given up the choir"
        return "stop"
    kin = max(_KIN, key=lambda acts: clause.chance(*acts))
    is_worth_asking = clause.chance(*kin) >= _WORTH_ASKING and clause.act not in ("hearsay", "write", "extend")
    return max(kin, key=clause.chance) if is_worth_asking else None


def _title_and_time(clause: Clause, text: str, at: datetime, language: str) -> tuple[str, str]:
    """Mends where the tagger cut: no title ends in "the", and a time may have slipped into its end."""
    title, when = clause.said("what", text), clause.said("when", text)
    if clause.act == "changed":
        return (title, when or f"at {clause.said('value', text)}") if title else (clause.said("value", text), when)
    words = title.split()
    if words and words[-1].lower() in _DETERMINERS:
        end = max(each.end for each in clause.slots if each.role == "what")
        words += text[end : clause.end].split()[:1]
    lacks_a_time = not when and clause.act in ("plan", "remind") and words[1:]
    if lacks_a_time and any(each.days and not each.unread for each in moments_of(words[-1], at, language=language)):
        return " ".join(words[:-1]), words[-1]
    return " ".join(words) or clause.said("value", text), when


def _as_a_title(words: str) -> str:
    first, _, rest = words.strip(" ,.:;!").partition(" ")
    return clipped(rest if rest and first.lower() in _DETERMINERS else f"{first} {rest}", MAX_TITLE_LENGTH)


def _is_only_a_lead_in(order: Order, all_orders: Sequence[Order]) -> bool:
    """It names nothing. In "they rang to cancel, so no vet", "it" is not whatever was last spoken of."""
    if order.title or order.when or order.was or order.lead:
        return False
    if not order.is_sure:
        return True
    is_beside_a_plan = order.act == "remind" and any(each.act == "plan" for each in all_orders)
    return not is_beside_a_plan and any(each.title or each.when for each in all_orders if each.act != "plan")


def _with_lead(order: Order, words: str) -> Order:
    if not words and order.act == "remind" and order.direction < 0 and _span_of(order.moments):  # "The day before"
        order, words = replace(order, when="", moments=()), order.when
    lead = _span_of(moments_of(words, order.at, language=order.language))
    return replace(order, lead=lead // timedelta(minutes=1)) if lead else order


def _span_of(moments: Sequence[Moment]) -> timedelta | None:
    return next((each.length for each in moments if not (each.days or each.starts or each.repeats)), None)


def _on_the_day_told(order: Order, clauses: Sequence[Clause]) -> Order:
    """ "Jo lands on Saturday, I'm fetching her at 4"."""
    before = [each for each in clauses[: order.place][-1:] if each.act == "tell" and order.act == "plan"]
    days = [day for each in before for day in days_named_in(each.words(order.said.text), order.at.date())]
    if len(days) != 1 or days[0] < order.at.date() or any(each.days or each.repeats for each in order.moments):
        return order
    return replace(order, moments=[replace(each, days=(Period(days[0], days[0]),)) for each in order.moments])


def _on_the_day_of_another(order: Order, all_orders: Sequence[Order]) -> Order:
    """ "Tomorrow: standup at 9, dentist at 2"."""
    if order.act not in ("plan", "remind") or any(each.days or each.repeats for each in order.moments):
        return order
    others = sorted(
        (each for each in all_orders if each.act in ("plan", "remind") and each.moments and each.moments[0].days),
        key=lambda each: (each.place > order.place, abs(each.place - order.place)),
    )
    if not others or not (order.moments or (order.act == "plan" and not order.when)):
        return order
    day = others[0].moments[0]
    return replace(
        order, moments=[replace(each, days=day.days[:1], is_vague=day.is_vague) for each in order.moments or [Moment()]]
    )
