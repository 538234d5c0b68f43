"""One mind: a memory stream, retrieval, reflection and planning (Park et al., 2023).

It knows nothing of the user, the feed or the web. Whose mind it is, its clock, its model and its conduct are arguments.
"""

from guardian.clock import Clock
from guardian.mind.index import MemoryIndex
from guardian.mind.planning import Planning
from guardian.mind.reflection import Reflection
from guardian.mind.retrieval import Retriever
from guardian.mind.stream import Stream
from guardian.mind.voice import Identity, Voice, Writer
from guardian.models.generate import Conduct
from guardian.models.kit import ModelKit
from guardian.settings import MemorySettings
from guardian.store import Store

__all__ = ["Identity", "Mind"]


class Mind:
    def __init__(
        self,
        identity: Identity,
        store: Store,
        clock: Clock,
        model: Writer,
        conduct: Conduct,
        models: ModelKit,
        settings: MemorySettings,
    ) -> None:
        """Each mind needs a store of its own."""
        self.voice = voice = Voice(identity, model, conduct)
        self.stream = Stream(store, clock)
        self.index = MemoryIndex(store, models, settings)
        self.retriever = Retriever(store, self.index, models, settings, clock)
        self.reflection = Reflection(store, self.index, self.retriever, voice, models, clock)
        self.planning = Planning(store, voice, clock)
