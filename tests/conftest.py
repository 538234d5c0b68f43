import pytest

from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder


@pytest.fixture(scope="session")
def embedder():
    return SentenceEmbedder(POST_EMBEDDER)
