"""Scores posts against values: embeddings first, then entailment where it matters, joined by a head for each value."""
