"""What the user can do with their memories: import, edit and forget."""
