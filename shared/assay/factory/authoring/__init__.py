"""What the author model writes: a prompt, its cases, and small guarded edits to it."""
