"""A calibration from start to end."""

import random
from typing import Self, TypeVar

from pydantic import Field, model_validator

from assay.errors import AssayError, InputError
from assay.factory.registry import Version
from assay.factory.work import Work, prompt
from assay.insights.calibration.files import Output, Outputs
from assay.insights.calibration.labels import against_labels
from assay.insights.calibration.leniency import leniency, recipes, trials
from assay.insights.calibration.outputs import against_outputs
from assay.insights.calibration.results import CALIBRATIONS, Calibration
from assay.insights.inputs import InputId, get_input
from assay.insights.selection import Selection
from assay.jobs.runs import JobInput, Run
from assay.llm.calls import Request
from assay.llm.gateway import Session
from assay.llm.prices import Spend
from assay.llm.schema import to_json
from assay.runtime import Runtime

_LENIENCY_RECIPES = 10

Value = TypeVar("Value")


class CalibrateInput(JobInput):
    """With none of the first three: the last labels against the current judge or, if there are none, leniency."""

    labels: InputId | None = None
    outputs: InputId | None = None
    leniency: bool = False
    judge_version: str | None = None
    limit: int | None = Field(default=None, ge=1)

    @model_validator(mode="after")
    def _one_check(self) -> Self:
        if bool(self.labels) + bool(self.outputs) + self.leniency > 1:
            raise ValueError("give a file or --leniency, not both")
        return self


def calibrate(runtime: Runtime, given: CalibrateInput, run: Run, session: Session) -> str:
    if labels := _labels(runtime, given):
        judge = Selection(judge_version=given.judge_version).judge(runtime.items)
        result = against_labels(runtime, labels, judge, run.run_id, run.concurrency)
        result.small_model = judge.provider == "local"
    elif given.outputs:
        result = against_outputs(Work(session), _outputs(runtime, given.outputs, given), run.run_id, run.concurrency)
    else:
        result = leniency(Work(session), _recipes(runtime, given), run.run_id, run.concurrency)
    CALIBRATIONS.save(runtime, result)
    if result.unjudged and not labels:
        raise AssayError(
            f"the judge gave no usable score for {result.unjudged} of {result.rows}; the same command retries"
        )
    return summary(result)


def summary(result: Calibration) -> str:
    if result.pairs:
        return f"The judge prefers the better output in {result.pairs.agreed} of {result.pairs.n} pairs."
    if result.kind == "leniency":
        judged = [each for each in result.leniency if each.degradation != "intact" and each.passed is not None]
        said = f"{len(result.too_lenient)} of {len(judged)} degraded sets of outputs passed the gate."
        return f"Too lenient: {said}" if result.too_lenient else said
    return " ".join(
        f"{name}: kappa {'undefined' if each.kappa is None else format(each.kappa, '.2f')} on {each.n} labels."
        for name, each in result.metrics.items()
    )


def estimate(runtime: Runtime, given: CalibrateInput) -> Spend:
    """As if no reply were stored."""
    texts: list[object] = []
    if given.outputs:
        texts += [[row.input, each] for row in _outputs(runtime, given.outputs, given) for each in row.outputs]
    elif not _labels(runtime, given):
        for _, _, runs in trials(_recipes(runtime, given)):
            texts += [*([run.case.input, run.output] for run in runs), [run.output for run in runs]]
    return runtime.gateway.estimate(Request(role="judge", system=prompt("judge_case"), user=to_json(t)) for t in texts)


def _labels(runtime: Runtime, given: CalibrateInput) -> str | None:
    if given.labels or given.outputs or given.leniency:
        return given.labels
    return next((each.labels for each in CALIBRATIONS.all(runtime) if each.labels), None)


def _outputs(runtime: Runtime, name: str, given: CalibrateInput) -> list[Output]:
    return _some(get_input(runtime.blobs, name, Outputs).rows, given.limit)


def _recipes(runtime: Runtime, given: CalibrateInput) -> list[Version]:
    if versions := recipes(runtime):
        return _some(versions, given.limit or _LENIENCY_RECIPES)
    other = "" if given.leniency else ". To measure the conversation judge, start with `assay calibrate --export FILE`"
    raise InputError(
        f"no recipe has passed the gate, so there are no outputs to degrade; run `assay factory run`{other}"
    )


def _some(values: list[Value], limit: int | None) -> list[Value]:
    """At random, but the same every time; a larger limit keeps those of a smaller."""
    order = list(range(len(values)))
    random.Random(0).shuffle(order)
    return [values[at] for at in sorted(order[:limit])]
