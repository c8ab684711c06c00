"""The factory's judge: against outputs that a team has graded or ranked in pairs, and on degraded ones."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from statistics import fmean
from typing import Any, cast, get_args

from assay.core.prompts import as_text
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks import Grader
from assay.evaluation.results import Output
from assay.experiments.judge_errors import Stratum
from assay.factory.access import ModelAccess
from assay.factory.gate.consistency import judge_consistency
from assay.factory.gate.records import GateRecord
from assay.factory.gate.rules import decide
from assay.factory.results import GateDecision
from assay.insights.calibration.agreement import agreement, cell
from assay.insights.calibration.files import LabelledOutput
from assay.insights.calibration.results import Calibration, Degradation, Degraded, OutputDisagreement, Pairs
from assay.intervals import Z_95, wilson
from assay.llm.errors import Unusable
from assay.parallel import in_order

DegradedRuns = tuple[GateRecord, Degradation, list[Output]]


def against_outputs(access: ModelAccess, rows: list[LabelledOutput], run_id: str, workers: int) -> Calibration:
    """Each output is scored alone, as the factory would score it, so the order of a pair cannot matter."""
    gate, grader = access.settings.gate, Grader(access.session, access.sample)
    weights = gate.weights.model_dump()

    def score(row: LabelledOutput) -> list[float] | None:
        # A row's input may be any value, where a case's is a set of fields.
        case = Case.model_construct(input=cast(Any, row.input))
        check = Check(type="criteria", config={"task": row.task})
        try:
            rulings = [grader.ask(check, case, Output(text=as_text(output))).parts for output in row.outputs]
        except Unusable:
            return None
        judged = [{part.type: part.score for part in parts if part.score is not None} for parts in rulings]
        return [round(fmean([*each.values()], [weights[name] for name in each]), 6) for each in judged]

    scored = [(row, scores) for row, scores in zip(rows, in_order(score, rows, workers), strict=True) if scores]
    result = Calibration(
        run_id=run_id,
        kind="graded" if rows[0].better is None else "paired",
        judge_model=access.model("judge"),
        rows=len(rows),
        unjudged=len(rows) - len(scored),
    )
    cells: Counter[str] = Counter()
    for row, scores in scored:
        if row.better is not None:
            label, agrees = f"output_{row.better + 1} is better", scores[row.better] > scores[1 - row.better]
        else:
            bad = not row.good if row.score is None else row.score < gate.min_overall
            label = ("bad" if bad else "good") if row.score is None else f"{row.score:g}"
            agrees = bad == (scores[0] < gate.min_overall)
            cells[cell(scores[0] < gate.min_overall, bad)] += 1
        if not agrees:
            result.output_disagreements.append(OutputDisagreement(row=row.row, label=label, scores=scores))
    if cells:
        result.metrics["fails_gate"] = agreement([Stratum(weight=1, **cells)])
        errors = [abs(scores[0] - row.score) for row, scores in scored if row.score is not None]
        result.mean_absolute_error = fmean(errors) if errors else None
    elif scored:
        agreed = len(scored) - len(result.output_disagreements)
        share = wilson(agreed / len(scored), len(scored), Z_95)
        tied = sum(scores[0] == scores[1] for _, scores in scored)
        result.pairs = Pairs(n=len(scored), agreed=agreed, tied=tied, agreement=share.value, interval=share.interval)
    return result


def trials(versions: list[GateRecord]) -> Iterator[DegradedRuns]:
    """No check is run on them, so that only the judge can fail them."""
    for version in versions:
        outputs = [result.as_output() for result in version.trial.results]
        for degradation in get_args(Degradation):
            changed = _degraded(outputs, degradation)
            if degradation == "intact" or [each.answer for each in changed] != [each.answer for each in outputs]:
                yield version, degradation, changed


def leniency(access: ModelAccess, versions: list[GateRecord], run_id: str, workers: int) -> Calibration:
    """Code degrades the stored outputs of promoted recipes. A judge worth trusting then fails them at the gate."""

    def one(trial: DegradedRuns) -> Degraded:
        version, degradation, changed = trial
        try:
            decision = _judged(access, version, changed)
        except Unusable:
            return Degraded(id=version.spec.id, degradation=degradation)
        return Degraded(id=version.spec.id, degradation=degradation, passed=decision.passed, overall=decision.overall)

    rows = in_order(one, trials(versions), workers)
    strict = sum(each.degradation == "intact" and each.passed is False for each in rows)
    note = f"This judge fails {strict} of the intact recipes too, so failing them degraded says little."
    result = Calibration(
        run_id=run_id, kind="leniency", judge_model=access.model("judge"), rows=len(rows), leniency=rows
    )
    result.unjudged, result.notes = sum(each.passed is None for each in rows), [note] if strict else []
    return result


def _judged(access: ModelAccess, version: GateRecord, outputs: list[Output]) -> GateDecision:
    trial, gate, grader = version.trial, access.settings.gate, Grader(access.session, access.sample)
    [check], results = version.spec.scoring_checks(gate), []
    for (case, result), output in zip(trial.graded, outputs, strict=True):
        *parts, ruling = grader.check(check, case, output, trial.body.words)
        if ruling.status == "error":
            raise Unusable(ruling.reason)
        results.append(result.model_copy(update={"checks": [*parts, ruling]}))
    return decide(trial, results, judge_consistency(access, version.spec, trial.cases, outputs), gate)


def _degraded(outputs: list[Output], degradation: Degradation) -> list[Output]:
    if degradation == "swapped":
        return [*outputs[1:], *outputs[:1]]
    share = {"intact": 1, "cut": 0.25, "emptied": 0}[degradation]
    judged = ("earlier", "text", "tool_calls", "output")
    return [it.model_copy(update={name: _shortened(getattr(it, name), share) for name in judged}) for it in outputs]


def _shortened(value: Any, share: float) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(each, share) for name, each in value.items()}
    if isinstance(value, list):
        return [_shortened(each, share) for each in value[: ceil(len(value) * share)]]
    if isinstance(value, str):
        return value[: ceil(len(value) * share)]
    return value if share else None
