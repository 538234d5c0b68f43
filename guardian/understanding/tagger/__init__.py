"""A small network that tags each word of a text. Wishes and messages each have one, fitted to their examples."""
