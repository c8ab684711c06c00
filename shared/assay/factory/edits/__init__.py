"""Small edits to a prompt: the author proposes them, and guards refuse those that would win unfairly."""
