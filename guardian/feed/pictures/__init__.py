"""Sees the pictures of posts: fetches each once, reads any words in it, and scores it under each value."""
