"""Watches rates and metrics for a change for the worse, with no experiment running."""
