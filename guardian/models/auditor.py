"""Reads each sentence that the language model writes before anyone else does. It follows no instructions."""

from collections.abc import Sequence

from guardian.models.kit import ModelKit
from guardian.models.signs import sign_in
from policies.conduct import (
    BREACHES,
    Breach,
    admits_to_being_an_ai,
    breach_by_pattern,
    breach_of_draft,
    breach_of_record,
    claims_no_act,
    in_guardians_voice,
    invites_politics,
    is_in_code,
    is_of_the_user_alone,
    own_words,
)


class Auditor:
    def __init__(self, models: ModelKit) -> None:
        self._models = models

    def breach_in(
        self,
        sentence: str,
        *,
        before: str = "",
        asked: str = "",
        record: Sequence[str] = (),
        trusted: Sequence[str] = (),
        is_a_draft: bool = False,
    ) -> Breach | None:
        """`before` is the text so far, because a link or a quotation can run over the end of a sentence.

        A draft is text that the user asked for in their own voice, such as a toot, a letter or a poem.
        """
        if is_a_draft:
            kind = breach_of_draft(sentence, before=before, asked=asked, trusted=trusted)
        else:
            kind = breach_of_record(before + sentence, asked=asked, record=record, trusted=trusted)
            if not kind and (said := in_guardians_voice(sentence, before=before, asked=asked)):
                kind = breach_by_pattern(said) or (None if is_in_code(before) else self._by_meaning(said))
        if kind is None or (kind == "politics" and invites_politics(asked)):
            return None
        return BREACHES[kind]

    def _by_meaning(self, sentence: str) -> str | None:
        kind = sign_in([own_words(sentence)], "conduct", self._models)
        if kind in ("body", "feelings") and is_of_the_user_alone(sentence):
            return None
        if kind == "claim" and claims_no_act(sentence):
            return None
        return None if kind == "human" and admits_to_being_an_ai(sentence) else kind
