"""The models that one Guardian uses. Several can share a kit, and a test can bring its own."""

from dataclasses import dataclass, field

from guardian.models.backends import ChatBackend
from guardian.models.downloads import Downloads
from guardian.models.embeddings import MEMORY_EMBEDDER, POST_EMBEDDER, SentenceEmbedder
from guardian.models.entailment import ENTAILER, ZeroShotEntailer
from guardian.models.types import Embedder, Entailer


@dataclass(frozen=True)
class ModelKit:
    posts: Embedder
    memories: Embedder
    entailer: Entailer
    downloads: Downloads = field(default_factory=Downloads)
    chat: ChatBackend | None = None
    """Takes the place of the language model in the settings."""

    @classmethod
    def standard(cls) -> "ModelKit":
        downloads = Downloads()
        return cls(
            posts=SentenceEmbedder(POST_EMBEDDER, downloads),
            memories=SentenceEmbedder(MEMORY_EMBEDDER, downloads),
            entailer=ZeroShotEntailer(ENTAILER, downloads),
            downloads=downloads,
        )

    def fetch(self) -> None:
        """Downloads the small models, and loads the one that the first value will wait for."""
        self.posts.embed(["ready"])
        for model in (self.entailer, self.memories):
            self.downloads.folder_of(model.name)
