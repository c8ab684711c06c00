"""A job: its stored record, the declaration of its kind, and the tasks and definitions that run it."""
