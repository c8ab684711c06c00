"""From any producer's logs to canonical conversations, in two steps.

`reading` makes records of a file: `sources` parses its bytes, and one of the `readers` knows each record's shape.
A `Transcript` takes the records of one conversation, and `assembly` works out its messages from what they showed.
"""
