"""Stored results as a static site, and as files for other tools."""
