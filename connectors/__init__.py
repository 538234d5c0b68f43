"""The outside world, in its own terms."""
