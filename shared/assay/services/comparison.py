"""Compares the variants in a file of outcomes."""

from assay.experiments.compare import compare as compare_file

__all__ = ["compare_file"]
