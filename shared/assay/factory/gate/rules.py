"""The gate. Its arithmetic is in fractions, so that a score on a threshold is on it exactly."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache

from assay.evaluation.cases import Case
from assay.evaluation.results import CheckResult, SampleResult
from assay.factory.results import RECIPE_DIMENSIONS, WORKFLOW_DIMENSIONS, GateDecision, Outputs, Score, Trial
from assay.files.text import one_line
from assay.settings.factory import GateSettings

_FAULTS_NAMED_A_CASE = 3
_ORDER = {"hand-offs": -1, "criteria": 1}
"""Among a case's faults, those of the hand-offs are named first and those of the criteria last."""
NOT_RUN = "error"
"""Among a case's faults, the key of a check that could not be run."""


def decide(
    tested: Outputs | Trial, results: Sequence[SampleResult], consistency: Score, gate: GateSettings
) -> GateDecision:
    scores = _dimensions(results, consistency)
    overall, reasons = _weighted(scores, gate), []
    if overall < _exact(gate.min_overall):
        reasons.append(f"overall {shown(overall)} is under {gate.min_overall:g}")
    elif tested.fresh_from:
        for name, part in (("earlier", results[: tested.fresh_from]), ("fresh", results[tested.fresh_from :])):
            if (score := _weighted(_dimensions(part, consistency), gate)) < _exact(gate.min_overall):
                reasons.append(f"overall on the {name} cases, {shown(score)}, is under {gate.min_overall:g}")
    for name, score in scores.items():
        if score < _exact(gate.min_dimension):
            reasons.append(f"{name} {shown(score)} is under {gate.min_dimension:g}")
    for result in results:
        case = tested.cases[result.case]
        named = list(case_faults(case, result).values())[:_FAULTS_NAMED_A_CASE]
        reasons += [f"case {result.case + 1} ({case.kind}) {fault}" for fault in named]
    if all(map(_holds_nothing, results)):
        reasons.append("it gives no answer: every case's output is empty")
    reasons += [f"no case took the branch {branch}" for branch in tested.missed]
    return GateDecision(overall=overall, scores=scores, reasons=reasons)


def shown(score: Fraction | float) -> str:
    """One decimal, rounded down, so that 74.96 never reads as a pass."""
    return f"{math.floor(round(float(score) * 10, 9)) / 10:g}"


def case_score(result: SampleResult, gate: GateSettings) -> float:
    """With no output, 0."""
    scores = {name: each.score or 0 for name, each in result.scores.items()}
    return float(_weighted(scores, gate)) if scores else 0


def case_faults(case: Case, result: SampleResult) -> dict[str, str]:
    """Why it did not pass, which holds the item back whatever the mean.

    A fault's key says which requirement it is, to compare two outputs by.
    """

    def because(reason: str) -> str:
        """A fault outlives its case, so it may not quote a user's."""
        return "" if case.source else f": {reason}"

    def of_part(part: CheckResult) -> str:
        if part.type == "criterion":
            return f'breaks the criterion "{one_line(part.about, 80)}"'
        if part.type == "invented-fact":
            return "invents a fact" + (f' ("{one_line(part.about)}")' if part.about and not case.source else "")
        fault = "loses data" if part.type == "integrity" else "has parts that disagree"
        return f"{fault}{f' at the hand-off to {part.about}' if part.about else ''} ({part.type} {part.score})"

    if failure := result.failure or result.error:
        return {"failure": f"failed{because(failure)}"}
    faults = {"schema": f"breaks the output schema{because(result.violations[0])}"} if result.violations else {}
    seen: Counter[str] = Counter()
    for check, parts in sorted(result.rulings(), key=lambda each: _ORDER.get(each[0].type, 0)):
        seen[check.type] += 1
        failed = [part for part in parts if part.status == "failed" and part.type != "lost-fact"]
        if check.status == "passed" or (check.type == "reply" and result.violations):
            continue
        if check.status == "error":
            faults[NOT_RUN] = f"has a check that could not be run, {check.type}{because(check.reason)}"
        elif check.type == "reply":
            faults["empty"] = f"gives no answer: {check.reason}"
        elif check.type not in _ORDER:
            faults[f"{check.type} {seen[check.type]}"] = f"fails the check {check.type}{because(check.reason)}"
        elif failed:
            for part in sorted(failed, key=lambda part: part.type != "invented-fact"):
                key = f"criterion {part.about}" if part.type == "criterion" else part.type
                faults[key] = of_part(part) + because(part.reason)
        elif not faults:
            faults["score"] = check.reason.removeprefix("it ")
    return faults


def _holds_nothing(result: SampleResult) -> bool:
    return isinstance(result.parsed, dict) and all(value in (None, "", [], {}) for value in result.parsed.values())


def _dimensions(results: Sequence[SampleResult], consistency: Score) -> dict[str, Fraction]:
    totals = Counter(consistency=consistency.score * len(results))
    for result in results:
        totals.update({name: each.score or 0 for name, each in result.scores.items()})
        totals["schema"] += 0 if result.failure or result.violations else 100
    names = WORKFLOW_DIMENSIONS if results[0].trace else RECIPE_DIMENSIONS
    return {name: Fraction(totals[name], len(results)) for name in names}


def _weighted(scores: Mapping[str, Fraction | int], gate: GateSettings) -> Fraction:
    weights = {name: _exact(weight) for name, weight in gate.weights.model_dump().items() if name in scores}
    return Fraction(sum(scores[name] * weight for name, weight in weights.items()), sum(weights.values()))


@cache
def _exact(number: float) -> Fraction:
    return Fraction(str(number))
