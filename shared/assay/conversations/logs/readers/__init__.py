"""One module for each producer of logs, and those for the shapes that they share, such as `messages` and `spans`.

A reader has `recognises(record)` and `read(record, context)`. It builds plain dicts, which `context.found` validates
once, as a whole conversation. Where many lines make one conversation together, the reader is a `Session`.
"""
