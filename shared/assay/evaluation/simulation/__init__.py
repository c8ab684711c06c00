"""Whole conversations: a user and tools are played around whatever answers a single turn."""
