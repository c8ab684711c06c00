"""The gate. Its arithmetic is in fractions, so that a score on a threshold is on it exactly."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache

from assay.factory.results import WORKFLOW_DIMENSIONS, CaseRun, CaseScores, GateDecision, Judgement, Runs
from assay.files.text import one_line
from assay.settings.factory import GateSettings

_FAULTS_NAMED_A_CASE = 3


def decide(runs: Runs, judgement: Judgement, gate: GateSettings) -> GateDecision:
    weights = _weights(gate)
    pairs = list(zip(runs.runs, judgement.cases, strict=True))
    scores = _dimensions(pairs, judgement)
    overall = _weighted(scores, weights)
    case_scores = [case_score(case, gate) for case in judgement.cases]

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
    for number, (run, case) in enumerate(pairs, start=1):
        faults = list(case_faults(run, case, gate).values())
        reasons += [f"case {number} ({run.case.kind}) {fault}" for fault in faults[:_FAULTS_NAMED_A_CASE]]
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


def case_score(case: CaseScores, gate: GateSettings) -> Fraction:
    return _weighted({name: each.score for name, each in case.scores.items()}, _weights(gate))


def case_faults(run: CaseRun, case: CaseScores, gate: GateSettings) -> dict[str, str]:
    """Each holds the item back whatever the mean. Its key says which requirement it is, to compare two outputs by."""

    def because(reason: str) -> str:
        """A fault outlives its case, so it may not quote a user's."""
        return "" if run.case.source else f": {reason}"

    if run.failure:
        return {"failure": f"failed{because(run.failure)}"}
    faults = {}
    if run.violations:
        faults["schema"] = f"breaks the output schema{because(run.violations[0])}"
    if (integrity := case.scores.get("integrity")) and integrity.score < gate.min_case:
        where = f" at the hand-off to {case.broken_at}" if case.broken_at else ""
        faults["integrity"] = f"loses data{where} (integrity {integrity.score}): {integrity.critique}"
    for number, check in enumerate(case.checks):
        if check.in_set or check.status == "passed":
            continue
        if check.status == "error":
            faults["error"] = f"has a check that could not be run, {check.type}{because(check.reason)}"
        elif check.type == "reply":
            faults["empty"] = f"gives no answer: {check.reason}"
        else:
            faults[f"check {number}"] = f"fails the check {check.type}{because(check.reason)}"
    if invented := case.invented:
        quote = f' ("{one_line(invented.quote)}")' if invented.quote and not run.case.source else ""
        faults["invented"] = f"invents a fact{quote}{because(invented.critique)}"
    for number, each in enumerate(case.criteria, start=1):
        if not each.met:
            criterion = one_line(each.criterion, 80)
            faults[f"criterion {number}"] = f'breaks the criterion "{criterion}"{because(each.critique)}'
    if not faults and (score := case_score(case, gate)) < _exact(gate.min_case):
        faults["score"] = f"scores {shown(score)}, under {gate.min_case:g}"
    return faults


def _dimensions(pairs: Sequence[tuple[CaseRun, CaseScores]], judgement: Judgement) -> dict[str, Fraction]:
    totals = {name: sum(case.scores[name].score for _, case in pairs) for name in pairs[0][1].scores}
    totals["schema"] = sum(100 for run, _ in pairs if run.valid)
    totals["consistency"] = judgement.consistency.score * len(pairs)
    return {name: Fraction(totals[name], len(pairs)) for name in WORKFLOW_DIMENSIONS if name in totals}


def _weighted(scores: Mapping[str, Fraction | int], weights: Mapping[str, Fraction]) -> Fraction:
    return Fraction(sum(score * weights[name] for name, score in scores.items()), sum(weights[name] for name in scores))


def _weights(gate: GateSettings) -> dict[str, Fraction]:
    return {name: _exact(weight) for name, weight in gate.weights.model_dump().items()}


@cache
def _exact(number: float) -> Fraction:
    return Fraction(str(number))
