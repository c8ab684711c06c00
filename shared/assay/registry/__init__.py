"""Versions of prompts: which is live, who made it so, and on what evidence."""
