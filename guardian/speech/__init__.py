"""Hearing the user, and reading to them. No sound is ever stored."""
