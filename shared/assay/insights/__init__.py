"""Traces complaints to instructions, revalidates on a new model, and measures the judges."""
