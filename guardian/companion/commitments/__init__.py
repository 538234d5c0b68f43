"""Commitments: the rows, how a message changes them, their reminders and their calendar."""
