"""The one path to the language model. What comes out is audited, logged and disclosed."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Protocol

from connectors.errors import InputError, UnavailableError
from guardian.clock import Clock
from guardian.models.auditor import Auditor
from guardian.models.backends import Capabilities, ChatBackend
from guardian.models.backends.embedded import EmbeddedBackend
from guardian.models.backends.ollama import OllamaBackend
from guardian.models.downloads import Downloads
from guardian.models.health import Health
from guardian.models.kit import ModelKit
from guardian.models.prompting import Message, estimate_tokens, without_turn_marks
from guardian.models.sentences import is_malformed, is_patter, whole_sentences
from guardian.settings import ModelSettings
from guardian.store import Store
from guardian.store.lineage import link
from policies.conduct import Breach
from policies.disclosure import FIXED_TEXT, Disclosure, Generated

_MALFORMED = Breach("it was malformed", "The rest of my reply came out garbled, so I have left it out.")


class Conduct(Protocol):
    """What may be said. Guardian's own is the auditor."""

    def breach_in(
        self, sentence: str, *, before: str, asked: str, record: Sequence[str], trusted: Sequence[str], is_a_draft: bool
    ) -> Breach | None: ...


@dataclass(frozen=True)
class Request:
    purpose: str
    messages: Sequence[Message]
    inputs: Sequence[str]
    """Links to all that the prompt was made from."""
    max_tokens: int
    max_sentences: int
    temperature: float = 0.0
    persona: str | None = None
    """The version of the persona that is in the prompt."""
    asked: str = ""
    """The user's own message, if this answers one."""
    record: Sequence[str] = ()
    """Texts that may be quoted. With none given, the prompt's."""
    trusted: Sequence[str] = ()
    """The user's own words, not imported. A link is allowed only if it is here or in `asked`."""
    second_try: Sequence[Message] = ()
    """With none, the second try is the first at a higher temperature."""
    reword: Callable[[str], str] = str
    """Mends each sentence before it is audited."""
    cut: Callable[[str, str], Breach | None] = lambda _sentence, _so_far: None
    """Says why a sentence is not to be shown, given all that has been written with it."""
    is_a_draft: bool = False
    """It is to be the user's own text, so it may say what Guardian could not say of itself."""
    follows_an_act: bool = False
    """Code says what was done, so the model's own word for it is left out and needs no correction."""
    conduct: Conduct | None = None
    """For a voice that is not Guardian's own."""
    is_whole: Callable[[str], bool] = lambda _so_far: False
    """Ends the writing early. A small model seldom stops when it has given all that was asked."""


@dataclass(frozen=True)
class ReplyCheck:
    """What a reply must pass besides the auditor."""

    fault_in: Callable[[str], str | None]
    instead: str
    """Said in place of a sentence that is stopped, by this check or by the auditor."""


@dataclass(frozen=True)
class Piece:
    """A sentence of a reply that is still being written."""

    text: str
    disclosure: Disclosure


class LoggedModel:
    def __init__(self, settings: ModelSettings, store: Store, clock: Clock, models: ModelKit) -> None:
        self._log, self._clock, self._downloads = store.outputs, clock, models.downloads
        self._backend = models.chat or _backend_for(settings, models.downloads)
        self._auditor = Auditor(models)
        self._preparing = threading.Lock()
        self._digest: str | None = None
        self._identity: str | None = None
        self.health = Health()
        self.calls = 0

    @property
    def capabilities(self) -> Capabilities | None:
        """None with no language model."""
        return self._backend.capabilities if self._backend else None

    def room(self) -> int:
        """How many tokens a prompt and its reply may have together."""
        return (self.capabilities or Capabilities()).room

    def prepare(self) -> None:
        """Downloads the model if need be, and raises if it cannot be used."""
        self._ready()

    def try_out(self) -> None:
        """Raises if the model cannot reply. Nobody reads what it writes."""
        list(self._watched(self._ready().complete([Message("user", "Say hello.")], max_tokens=1, temperature=0)))

    def identity(self) -> str | None:
        """The model's name and digest when it was last prepared. None until then."""
        return self._identity

    def say(
        self,
        purpose: str,
        text: str,
        inputs: Sequence[str] = (),
        quoting: Generated | None = None,
        persona: str | None = None,
    ) -> Generated:
        """Words that come from Guardian's code, and need no model. If they quote one, they are disclosed as its."""
        return self._log.append(
            text,
            purpose=purpose,
            model=quoting.disclosure.model if quoting else FIXED_TEXT,
            digest=self._log.digest_of(quoting.log_id) if quoting else None,
            persona=persona,
            inputs=[*inputs, link("output", quoting.log_id)] if quoting else inputs,
            now=self._clock.now(),
        ).generated

    def stream(self, request: Request, check: ReplyCheck | None = None) -> Generator[Piece, None, Generated]:
        """Ends at the first sentence that is stopped."""
        backend = self._ready()
        for number, attempt in enumerate(_attempts(request, backend)):
            written, shown, flag, breach, cuts = "", "", "Interrupted.", None, list[Breach]()
            try:
                with closing(self._sentences(backend, attempt)) as sentences:
                    for sentence in sentences:
                        written += sentence
                        breach = request.cut(sentence, written) or self._stopped(request, check, sentence, shown)
                        if breach and breach.spares_the_rest:
                            cuts, breach = [*cuts, breach], None
                        elif breach:
                            break
                        else:
                            shown += sentence
                            yield Piece(sentence, Disclosure(backend.name))
                flag = f"Stopped: {breach.reason}." if breach else f"Cut: {cuts[0].reason}." if cuts else ""
            finally:
                logged = self._record(request, written, flag) if written else None
            if logged and not (breach or cuts):
                return logged
            instead = " ".join(dict.fromkeys(each.instead for each in (*cuts, breach) if each and each.instead))
            is_worth_another = cuts and not (shown or breach) and number == 0
            if logged and not is_worth_another and (shown or (instead and breach is not _MALFORMED)):
                instead = " " + instead if instead and shown[-1:].strip() else instead
                replaced = self._replace(request, logged, shown, instead)
                if instead:
                    yield Piece(instead, Disclosure(FIXED_TEXT))
                return replaced
        raise UnavailableError(
            cause=f"{backend.name} gave {'a malformed' if written else 'an empty'} reply.",
            fix="Try again, or choose a larger model in Settings.",
        )

    def write(self, request: Request, fault_in: Callable[[str], str | None]) -> Generated | None:
        """None if every try has a fault. Those tries are logged with it."""
        backend = self._ready()
        for attempt in _attempts(request, backend):
            written, kept, flag, breach, cut = "", "", "Dropped: it was interrupted.", None, None
            try:
                with closing(self._sentences(backend, attempt)) as sentences:
                    for sentence in sentences:
                        before, written = written, written + sentence
                        if breach := self._audit(request, sentence, before):
                            break
                        left_out = request.cut(sentence, written)
                        cut, kept = cut or left_out, kept + sentence * (left_out is None)
                fault = None if breach or not kept else fault_in(kept.strip())
                if breach or fault:
                    flag, kept = f"Stopped: {breach.reason}." if breach else f"Dropped: {fault}.", ""
                elif written:
                    flag = f"Cut: {cut.reason}." if cut else ""
            finally:
                logged = self._record(request, written, flag) if written else None
            if logged and cut and kept:
                logged, flag = self._replace(request, logged, kept, ""), ""
            if not flag:
                return logged if logged and logged.text else None  # Blank if a source was forgotten meanwhile.
        return None

    def _sentences(self, backend: ChatBackend, request: Request) -> Generator[str, None, None]:
        self.calls, so_far = self.calls + 1, ""
        pieces = backend.complete(request.messages, max_tokens=request.max_tokens, temperature=request.temperature)
        with closing(whole_sentences(self._watched(pieces), request.max_sentences)) as sentences:
            for place, sentence in enumerate(sentences):
                if place and is_patter(sentence) and not request.is_a_draft:
                    return
                yield request.reword(sentence)
                if request.is_whole(so_far := so_far + sentence):
                    return

    def _watched(self, pieces: Generator[str, None, bool]) -> Generator[str, None, bool]:
        with self.health.watching("reply", retry=self.try_out):
            return (yield from pieces)

    def _stopped(self, request: Request, check: ReplyCheck | None, sentence: str, before: str) -> Breach | None:
        breach = self._audit(request, sentence, before)
        if breach and breach.kind == "claim" and request.follows_an_act:
            return replace(breach, instead="" if before else "All right.", spares_the_rest=bool(before))
        if check and breach is not _MALFORMED:
            fault = breach.reason if breach else check.fault_in(sentence.strip())
            return Breach(fault, check.instead) if fault else None
        return breach

    def _audit(self, request: Request, sentence: str, before: str) -> Breach | None:
        if is_malformed(sentence):
            return _MALFORMED
        record = request.record or [message.content for message in request.messages]
        return (request.conduct or self._auditor).breach_in(
            sentence,
            before=before,
            asked=request.asked,
            record=record,
            trusted=request.trusted,
            is_a_draft=request.is_a_draft,
        )

    def _record(self, request: Request, text: str, flag: str) -> Generated:
        assert self._backend
        return self._log.append(
            text.strip(),
            purpose=request.purpose,
            model=self._backend.name,
            digest=self._digest,
            persona=request.persona,
            inputs=request.inputs,
            now=self._clock.now(),
            flag=flag or None,
        ).generated

    def _replace(self, request: Request, stopped: Generated, shown: str, instead: str) -> Generated:
        """Logs what the reader got, and names the model only if some of its words are in it."""
        return self._log.append(
            (shown + instead).strip(),
            purpose=request.purpose,
            model=" + ".join([stopped.disclosure.model] * bool(shown) + [FIXED_TEXT] * bool(instead)),
            digest=self._digest if shown else None,
            persona=request.persona,
            inputs=request.inputs,
            now=self._clock.now(),
            replaces=stopped.log_id,
        ).generated

    def _ready(self) -> ChatBackend:
        if self._backend is None:
            raise UnavailableError(
                cause="Guardian has no language model.", fix="Choose one with model.backend in Settings."
            )
        while not self._preparing.acquire(timeout=0.2):
            for download in self._downloads.running():
                if download.name == self._backend.name:
                    raise UnavailableError(
                        cause=f"The language model is not ready yet. {download}.", fix="Try again when it is done."
                    )
        try:
            with self.health.watching("prepare", retry=self.prepare):
                self._digest = self._backend.prepare()
            self._identity = self._backend.name + (f" ({self._digest[:12]})" if self._digest else "")
        finally:
            self._preparing.release()
        return self._backend


def _backend_for(settings: ModelSettings, downloads: Downloads) -> ChatBackend | None:
    if settings.backend == "ollama":
        return OllamaBackend(settings, downloads)
    return EmbeddedBackend(settings.name, downloads) if settings.backend == "embedded" else None


def _attempts(request: Request, backend: ChatBackend) -> Iterator[Request]:
    warmer = replace(request, temperature=request.temperature + 0.5)
    for attempt in (request, replace(request, messages=request.second_try) if request.second_try else warmer):
        # Ollama would cut the start of an over-long prompt without a word.
        if estimate_tokens(attempt.messages) + attempt.max_tokens > backend.capabilities.room:
            raise InputError(
                cause="That is more text than the language model can read at once.", fix="Send it in parts."
            )
        yield replace(attempt, messages=list(map(without_turn_marks, attempt.messages)))
