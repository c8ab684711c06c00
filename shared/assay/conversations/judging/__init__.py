"""From a stored conversation to a verdict with checked evidence."""
