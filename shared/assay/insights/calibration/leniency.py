"""Degrades the stored outputs of promoted recipes by code. A judge worth trusting then fails them at the gate."""

from collections.abc import Iterator
from math import ceil
from typing import Any, get_args

from assay.evaluation.checks import Grader
from assay.evaluation.results import Output
from assay.factory.consistency import judge_consistency
from assay.factory.gate import decide
from assay.factory.gate_records import GateRecord, GateRecords
from assay.factory.results import GateDecision
from assay.factory.work import Work
from assay.insights.calibration.results import Calibration, Degradation, Degraded
from assay.llm.errors import Unusable
from assay.parallel import in_order
from assay.runtime import Runtime

DegradedRuns = tuple[GateRecord, Degradation, list[Output]]


def recipes(runtime: Runtime) -> list[GateRecord]:
    """Those that passed the gate by themselves."""
    live = [record for _, record in GateRecords(runtime).live()]
    return [
        record
        for record in live
        if record.spec.kind == "recipe" and record.trial.decision.passed and not record.trial.erased_cases
    ]


def trials(versions: list[GateRecord]) -> Iterator[DegradedRuns]:
    """No check is run on them, so that only the judge can fail them."""
    for version in versions:
        runs = [result.as_output() for result in version.trial.results]
        outputs = [run.output for run in runs]
        for degradation in get_args(Degradation):
            changed = _degraded(outputs, degradation)
            if degradation == "intact" or changed != outputs:
                pairs = zip(runs, changed, strict=True)
                yield version, degradation, [run.model_copy(update={"output": output}) for run, output in pairs]


def leniency(work: Work, versions: list[GateRecord], run_id: str, workers: int) -> Calibration:
    def one(trial: DegradedRuns) -> Degraded:
        version, degradation, changed = trial
        try:
            decision = _judged(work, version, changed)
        except Unusable:
            return Degraded(id=version.spec.id, degradation=degradation, passed=None, overall=None)
        return Degraded(id=version.spec.id, degradation=degradation, passed=decision.passed, overall=decision.overall)

    rows = in_order(one, trials(versions), workers)
    result = Calibration(run_id=run_id, kind="leniency", judge_model=work.model("judge"), rows=len(rows), leniency=rows)
    result.unjudged = sum(each.passed is None for each in rows)
    if strict := sum(each.degradation == "intact" and each.passed is False for each in rows):
        result.notes.append(
            f"This judge fails {strict} of the intact recipes too, so failing them degraded says little."
        )
    return result


def _judged(work: Work, version: GateRecord, outputs: list[Output]) -> GateDecision:
    trial, gate, grader = version.trial, work.settings.gate, Grader(work.session, work.sample)
    [check], results = version.spec.scoring_checks(gate), []
    for (case, result), output in zip(trial.graded, outputs, strict=True):
        *parts, ruling = grader.check(check, case, output, trial.body.words)
        if ruling.status == "error":
            raise Unusable(ruling.reason)
        results.append(result.model_copy(update={"checks": [*parts, ruling]}))
    return decide(trial, results, judge_consistency(work, version.spec, trial.cases, outputs), gate)


def _degraded(outputs: list[Any], degradation: Degradation) -> list[Any]:
    if degradation == "swapped":
        return [*outputs[1:], *outputs[:1]]
    share = {"intact": 1, "cut": 0.25, "emptied": 0}[degradation]
    return [_shortened(output, share) for output in outputs]


def _shortened(value: Any, share: float) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(each, share) for name, each in value.items()}
    if isinstance(value, list):
        return [_shortened(each, share) for each in value[: ceil(len(value) * share)]]
    if isinstance(value, str):
        return value[: ceil(len(value) * share)]
    return value if share else None
