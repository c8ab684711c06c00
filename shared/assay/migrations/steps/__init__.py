"""Each module here is one step, with a function `upgrade(store)`. Steps run in the order of their names.

A name is `v<the format that it writes>_<two digits>_<what it changes>`, and never changes once it is released.

- A step works on plain JSON, and imports no model: models change, and a released step must not.
- A step may be killed at any write and run again. It tells by a record's shape whether there is work left, and writes
  the new before it deletes the old.
- A step rewrites only what today's models cannot read. A new field with a default needs none.
"""
