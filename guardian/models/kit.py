"""The models that one Guardian uses. Several can share a kit, and a test can bring its own."""

from dataclasses import dataclass, field

from guardian.models.backends import ChatBackend
from guardian.models.downloads import Downloads
from guardian.models.embeddings import MEMORY_EMBEDDER, POST_EMBEDDER, SentenceEmbedder
from guardian.models.entailment import ENTAILER, ZeroShotEntailer
from guardian.models.hearing import Transcriber
from guardian.models.ocr import RapidReader
from guardian.models.reranking import RERANKER, CrossEncoderReranker
from guardian.models.types import Embedder, Entailer, Eyes, Reranker
from guardian.models.vision import PICTURE_EMBEDDER, SiglipEmbedder
from guardian.models.voice import Synthesiser


@dataclass(frozen=True)
class ModelKit:
    posts: Embedder
    memories: Embedder
    entailer: Entailer
    downloads: Downloads = field(default_factory=Downloads)
    chat: ChatBackend | None = None
    """Takes the place of the language model in the settings."""
    reranker: Reranker | None = None
    transcriber: Transcriber | None = None
    voice: Synthesiser | None = None
    eyes: Eyes | None = None
    """Without them, a picture is judged by its alt text alone."""
    _others: dict[str, Embedder] = field(default_factory=dict, init=False)

    @classmethod
    def standard(cls) -> "ModelKit":
        downloads = Downloads()
        return cls(
            posts=SentenceEmbedder(POST_EMBEDDER, downloads),
            memories=SentenceEmbedder(MEMORY_EMBEDDER, downloads),
            entailer=ZeroShotEntailer(ENTAILER, downloads),
            downloads=downloads,
            reranker=CrossEncoderReranker(RERANKER, downloads),
            transcriber=Transcriber(downloads),
            voice=Synthesiser(downloads),
            eyes=Eyes(SiglipEmbedder(PICTURE_EMBEDDER, downloads), RapidReader()),
        )

    def embedder(self, name: str) -> Embedder:
        """The one that a setting names. No model is loaded twice."""
        own = {MEMORY_EMBEDDER: self.memories, POST_EMBEDDER: self.posts}
        return own.get(name) or self._others.setdefault(name, SentenceEmbedder(name, self.downloads))

    def fetch(self) -> None:
        """Downloads the small models, and loads the one that the first value will wait for."""
        self.posts.embed(["ready"])
        for name in (self.entailer.name, self.memories.name, *([self.reranker.name] if self.reranker else [])):
            self.downloads.folder_of(name)
