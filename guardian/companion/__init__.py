"""The memory stream, and what is built on it: chat, reflection, the plan and the digest."""
