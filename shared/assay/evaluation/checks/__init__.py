"""Checks: what a reply must or must not do. `kinds.py` lists them."""

from assay.evaluation.checks.code import allow_code
from assay.evaluation.checks.files import prepare
from assay.evaluation.checks.grader import Grader, fault, inputs_named

__all__ = ["Grader", "allow_code", "fault", "inputs_named", "prepare"]
