"""Checks: what a reply must or must not do. `kinds.py` lists them."""

from assay.evaluation.checks.files import prepare
from assay.evaluation.checks.grader import Grader, fault, inputs_named
from assay.evaluation.checks.python import allow_python

__all__ = ["Grader", "allow_python", "fault", "inputs_named", "prepare"]
