"""What the user's words mean. The only place with grammar."""
