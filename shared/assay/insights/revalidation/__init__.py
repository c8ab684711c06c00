"""Replays known complaints and confirmed successes on another model, prompt or effort."""
