"""Moved."""

from assay.services.doctor import all_checks

__all__ = ["all_checks"]
