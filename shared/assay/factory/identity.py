"""What counts when two of the factory's values are compared, or name a stage's result.

These hashes may change between releases. Nothing is found by recomputing one, except a stage's stored result, and a
stage that runs again finds its replies stored.
"""

from typing import Any

from pydantic import BaseModel

from assay.evaluation.cases import Case, Check
from assay.evaluation.checks.kinds import SCORING
from assay.evaluation.results import SampleResult
from assay.evaluation.runs import EvaluationRun
from assay.factory.results import ModelUsed, Trial
from assay.factory.specs.models import Spec
from assay.records import Record

_WITHOUT_EFFECT: dict[type[BaseModel], set[str]] = {
    Record: {"format_version"},
    Case: {"description", "metadata", "source"},
    ModelUsed: {"max_tokens"},
    Trial: {"gate"},
    EvaluationRun: {"targets", "comparisons"},
}


def content(value: Any) -> Any:
    """The value, less the fields that change no result."""
    if isinstance(value, Check):
        return value.identity()
    if isinstance(value, SampleResult):  # What was written and what was ruled, less the results that sum those up.
        ruled = [(c.type, c.score, c.about, c.reason) for c in value.checks if c.type not in (*SCORING, "reply")]
        return [value.target, value.case, value.reply, value.failure or value.error, sorted(map(str, ruled))]
    if isinstance(value, BaseModel):
        left_out = {name for kind, names in _WITHOUT_EFFECT.items() if isinstance(value, kind) for name in names}
        return {name: content(field) for name, field in value if name not in left_out}
    if isinstance(value, dict):
        return {name: content(each) for name, each in value.items()}
    return [content(each) for each in value] if isinstance(value, list | tuple) else value


def task_content(spec: Spec) -> Any:
    """What the author is asked for: a spec without its cases."""
    return content(spec.model_copy(update={"cases": [], "starter": False}))
