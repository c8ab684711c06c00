"""Whether a draft may go live: its grades, the comparison with the live version, and a person's review."""
