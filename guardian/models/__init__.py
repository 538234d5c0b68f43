"""The models that Guardian runs, and the one path to the language model."""
