"""Where the reader cannot choose between readings of a wish, the language model may, before the user is asked."""

from collections.abc import Sequence
from string import ascii_uppercase

from connectors.errors import GuardianError
from guardian.models.generate import LoggedModel
from guardian.models.prompting import Message
from guardian.understanding.wishes.reader import NOT_SURE
from policies.values import Choice, Wish

_TASK = (
    "A user says what they want of their social media feed. "
    "Choose the rule that does exactly what they ask. Answer with its letter."
)


def settled(wish: Wish, model: LoggedModel) -> list[Wish]:
    """The wish as it is, unless the model picks the same choice in both orders: a small one often goes by place."""
    choices = wish.reading.choices
    if wish.reading.question != NOT_SURE or len(choices) < 2 or not _is_at_hand(model):
        return [wish]
    try:
        chosen = _picked(wish.words, choices, model)
        if chosen is None or chosen != _picked(wish.words, choices[::-1], model):
            return [wish]
    except GuardianError:
        return [wish]
    return [Wish(wish.words, reading) for reading in chosen.readings]


def _is_at_hand(model: LoggedModel) -> bool:
    """Saving a value waits neither for a download nor for reasoning."""
    return bool(model.identity() and model.capabilities and not model.capabilities.thinks)


def _picked(said: str, choices: Sequence[Choice], model: LoggedModel) -> Choice | None:
    lettered = dict(zip(ascii_uppercase, choices, strict=False))
    rules = "\n".join(f"{letter}. {each.label}" for letter, each in lettered.items())
    rules = rules.replace("Folds", "Hides").replace("Raises", "Shows more")  # A model does not know Guardian's terms.
    messages = [Message("system", _TASK), Message("user", f'The user says: "{said}"\n\n{rules}')]
    return lettered.get(model.choose("wish_reading", messages, list(lettered)) or "")
