"""The gate. Its arithmetic is in fractions, so that a score on a threshold is on it exactly."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from assay.factory.results import WORKFLOW_DIMENSIONS, CaseRun, CaseScores, GateDecision, Judgement, Runs
from assay.settings.factory import GateSettings


def decide(runs: Runs, judgement: Judgement, gate: GateSettings) -> GateDecision:
    weights = {name: _exact(weight) for name, weight in gate.weights.model_dump().items()}
    pairs = list(zip(runs.runs, judgement.cases, strict=True))
    scores = _dimensions(pairs, judgement)
    overall = _weighted(scores, weights)
    case_scores = [_weighted({name: s.score for name, s in case.scores.items()}, weights) for case in judgement.cases]

    reasons = []
    if overall < _exact(gate.min_overall):
        reasons.append(f"overall {shown(overall)} is under {gate.min_overall:g}")
    elif runs.fresh_from:
        for name, part in (("earlier", pairs[: runs.fresh_from]), ("fresh", pairs[runs.fresh_from :])):
            if (score := _weighted(_dimensions(part, judgement), weights)) < _exact(gate.min_overall):
                reasons.append(f"overall on the {name} cases, {shown(score)}, is under {gate.min_overall:g}")
    for name, score in scores.items():
        if score < _exact(gate.min_dimension):
            reasons.append(f"{name} {shown(score)} is under {gate.min_dimension:g}")
    for number, ((run, case), score) in enumerate(zip(pairs, case_scores, strict=True), start=1):
        if fault := _case_fault(run, case, score, gate):
            reasons.append(f"case {number} ({run.case.kind}) {fault}")
    reasons += [f"no case took the branch {branch}" for branch in runs.missed]
    return GateDecision(
        overall=float(overall),
        scores={name: float(score) for name, score in scores.items()},
        case_scores=[float(score) for score in case_scores],
        reasons=reasons,
    )


def shown(score: Fraction | float) -> str:
    """One decimal, rounded down, so that 74.96 never reads as a pass."""
    return f"{math.floor(round(float(score) * 10, 9)) / 10:g}"


def _case_fault(run: CaseRun, case: CaseScores, score: Fraction, gate: GateSettings) -> str | None:
    if run.failure:
        return f"failed: {run.failure}"
    if run.violations:
        return f"breaks the output schema: {run.violations[0]}"
    if (integrity := case.scores.get("integrity")) and integrity.score < gate.min_case:
        where = f" at the hand-off to {case.broken_at}" if case.broken_at else ""
        return f"loses data{where} (integrity {integrity.score}): {integrity.critique}"
    if score < _exact(gate.min_case):
        return f"scores {shown(score)}, under {gate.min_case:g}"
    return None


def _dimensions(pairs: Sequence[tuple[CaseRun, CaseScores]], judgement: Judgement) -> dict[str, Fraction]:
    totals = {name: sum(case.scores[name].score for _, case in pairs) for name in pairs[0][1].scores}
    totals["schema"] = sum(100 for run, _ in pairs if run.valid)
    totals["consistency"] = judgement.consistency.score * len(pairs)
    return {name: Fraction(totals[name], len(pairs)) for name in WORKFLOW_DIMENSIONS if name in totals}


def _weighted(scores: Mapping[str, Fraction | int], weights: Mapping[str, Fraction]) -> Fraction:
    return Fraction(sum(score * weights[name] for name, score in scores.items()), sum(weights[name] for name in scores))


def _exact(number: float) -> Fraction:
    return Fraction(str(number))
