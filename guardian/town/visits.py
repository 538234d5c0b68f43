"""The user interviews a resident, or speaks as their inner voice."""

from pathlib import Path
from tempfile import TemporaryDirectory

from connectors.errors import InputError, NotFoundError, UnavailableError
from guardian.limits import checked_text
from guardian.town import interviews
from guardian.town.chronicle import Chronicle
from guardian.town.folder import TownFolder
from guardian.town.host import Host
from guardian.town.narrator import Manners, Narrator, as_fiction
from guardian.town.resident import Resident
from guardian.town.simulation import OWN_NEWS
from guardian.town.study import Visit, VisitKind
from guardian.town.world import World
from policies.disclosure import Generated
from policies.identity import asks_if_human
from policies.lettering import plain

MAX_VISIT_LENGTH = 300
_NOT_REAL = "No. {name} is a character in a simulation, and an AI on your computer writes every word."


class Visitor:
    def __init__(self, folder: TownFolder, host: Host) -> None:
        self._folder, self._host, self._model = folder, host, host.model(folder.log)

    def visit(
        self, kind: VisitKind, chronicle: Chronicle, run: int, name: str, words: str, minute: int | None
    ) -> Visit:
        """An interview leaves no trace in the town, and can be held at any `minute` that has been lived."""
        what, example = ("question", "What's new?") if kind == "interview" else ("thought", "I should see a friend")
        words = checked_text(words, what=what, limit=MAX_VISIT_LENGTH, example=example)
        person = next((each for each in chronicle.scenario.resident if plain(each.name) == plain(name.strip())), None)
        if person is None:
            raise NotFoundError(cause="No resident has that name.", fix="See them with `guardian town show`.")
        if kind == "whisper" and self._folder.study().trial:
            raise InputError(cause="A whisper would spoil a rehearsal's comparison.", fix="Whisper in an ordinary run.")
        at = chronicle.minute if minute is None or kind == "whisper" else min(minute, chronicle.minute)
        # The user is real, whoever they speak to.
        if fixed := self._host.crisis_reply(words) or (_NOT_REAL.format(name=person.name) * asks_if_human(words)):
            said = self._model.say("interview", fixed)
            return Visit(
                kind="interview", run=run, resident=person.name, minute=at, words=words, answer=said, recalled=[]
            )
        with TemporaryDirectory(dir=self._folder.path) as scratch:
            world = World(
                chronicle, Narrator(self._model, self._folder.log, Manners()), self._host.models, Path(scratch)
            )
            resident = Resident(person, world)
            for _, waiting in filter(lambda each: each[0] == person.name, self._unheard(chronicle)):
                resident.remember("whisper", waiting, OWN_NEWS)
            resident.life.memories, chronicle.minute = (
                [each for each in resident.life.memories if each.minute <= at],
                at,
            )
            answer = (interviews.ask if kind == "interview" else interviews.react)(resident, words, world)
        if not (answer and answer.log_id and answer.disclosure):
            raise UnavailableError(
                cause=f"The language model gave no usable answer for {person.name}.",
                fix="Put it in other words, or choose a larger model in Settings.",
            )
        said = as_fiction(Generated(answer.text, answer.log_id, answer.disclosure))
        visit = Visit(
            kind=kind, run=run, resident=person.name, minute=at, words=words, answer=said, recalled=answer.recalled
        )
        self._folder.add_visit(visit)
        return visit

    def _unheard(self, chronicle: Chronicle) -> list[tuple[str, str]]:
        return self._folder.whispers()[chronicle.whispers_heard :]
