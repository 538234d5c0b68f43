"""Fits the classifiers again and rewrites weights.json."""

import json
from dataclasses import asdict
from pathlib import Path

from guardian.feed.reading.fitting import fit_heads
from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder

if __name__ == "__main__":
    fitted = asdict(fit_heads(SentenceEmbedder(POST_EMBEDDER)))
    Path(__file__).with_name("weights.json").write_text(json.dumps(fitted) + "\n", encoding="utf-8")
