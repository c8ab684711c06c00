"""From any producer's logs to canonical conversations."""
