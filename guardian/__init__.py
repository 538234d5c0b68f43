"""Guardian: an AI companion and attention guardian that runs on your own computer."""
