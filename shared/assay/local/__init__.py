"""Runs the cloud's definitions and handlers on one machine."""
