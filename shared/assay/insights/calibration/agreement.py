"""Agreement: of a judge with a weighted sample of labels, and of reviewers with each other."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb, hypot
from statistics import NormalDist, fmean
from typing import Any

from pydantic import BaseModel

from assay.experiments.judge_errors import Stratum
from assay.insights.calibration.label_store import Label, votes
from assay.insights.calibration.results import Agreement

CELLS = ("true_positive", "false_positive", "false_negative", "true_negative")
_DRAWS = 2000
_PRIOR = 0.5


def cell(judged: bool, label: bool) -> str:
    return f"{'true' if judged == label else 'false'}_{'positive' if judged else 'negative'}"


def _fractions(tp: float, fp: float, fn: float, tn: float) -> dict[str, tuple[float, float]]:
    return {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "kappa": (2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
        "accuracy": (tp + tn, tp + fp + fn + tn),
    }


def agreement(strata: Sequence[Stratum]) -> Agreement:
    """95% intervals, from draws of each stratum's confusion table under Jeffreys' prior.

    Resampling the labels would give no width to a judge whose misses happen not to be in the sample.
    """
    table = [sum(s.weight * getattr(s, name) for s in strata) for name in CELLS]
    rng = random.Random(0)
    draws = [_fractions(*_draw(strata, rng)) for _ in range(_DRAWS)]
    fields: dict[str, Any] = {name: sum(getattr(s, name) for s in strata) for name in CELLS}
    for name, (top, bottom) in _fractions(*table).items():
        fields[name] = fields[f"{name}_interval"] = None
        if bottom:
            values = sorted(above / below for above, below in (draw[name] for draw in draws) if below)
            edge, fields[name] = len(values) // 40, top / bottom
            fields[f"{name}_interval"] = (min(values[edge], top / bottom), max(values[-1 - edge], top / bottom))
    return Agreement(n=sum(sum(s.counts) for s in strata), **fields)


def paired_p_value(fixed: Sequence[float], broken: Sequence[float]) -> float:
    """McNemar's exact test, two-sided, on the weights of the labels that only one of two judges agrees with.

    A stratified sample has more flagged conversations than the traffic has, so a judge may win on its rows and lose on
    the traffic. The weighted difference must therefore show the same thing.
    """
    changed, difference = len(fixed) + len(broken), sum(fixed) - sum(broken)
    if difference * (len(fixed) - len(broken)) <= 0:
        return 1
    exact: float = 2 * sum(comb(changed, k) for k in range(min(len(fixed), len(broken)) + 1)) / 2**changed
    weights = [*fixed, *broken]
    weighted = 2 * NormalDist().cdf(-abs(difference) / hypot(*weights)) if len(set(weights)) > 1 else 0
    return min(1, max(exact, weighted))


def _draw(strata: Sequence[Stratum], rng: random.Random) -> list[float]:
    table = [0.0] * 4
    # A judge that gave every label the same answer may still give the other where nobody looked.
    flags = any(s.true_positive or s.false_positive for s in strata)
    passes = any(s.false_negative or s.true_negative for s in strata)
    for stratum in strata:
        tp, fp, fn, tn = (rng.gammavariate(count + _PRIOR, 1) for count in stratum.counts)
        # In a stratum that the judge's answer defines, the cells of its other answer cannot occur.
        if flags and not (stratum.true_positive or stratum.false_positive):
            tp = fp = 0
        if passes and not (stratum.false_negative or stratum.true_negative):
            fn = tn = 0
        scale = stratum.weight * sum(stratum.counts) / sum((tp, fp, fn, tn))
        table = [total + share * scale for total, share in zip(table, (tp, fp, fn, tn), strict=True)]
    return table


class ReviewerAgreement(BaseModel):
    conversations: int
    """Those that two or more people labelled."""
    unanimous: int
    kappa: float | None
    """Fleiss' kappa. None when everybody always gave the same answer."""


def between_reviewers(labels: Iterable[Label]) -> dict[str, ReviewerAgreement]:
    """By question. It is about the most that can be asked of the judge."""
    shared: dict[str, list[list[bool]]] = defaultdict(list)
    for said in votes(labels).values():
        for metric, answers in said.items():
            if len(answers) > 1:
                shared[metric].append(answers)
    return {metric: _fleiss_kappa(rows) for metric, rows in shared.items()}


def _fleiss_kappa(rows: list[list[bool]]) -> ReviewerAgreement:
    observed = fmean(fmean(first == second for first, second in combinations(answers, 2)) for answers in rows)
    yes = fmean(fmean(answers) for answers in rows)
    chance = yes**2 + (1 - yes) ** 2
    return ReviewerAgreement(
        conversations=len(rows),
        unanimous=sum(len(set(answers)) == 1 for answers in rows),
        kappa=(observed - chance) / (1 - chance) if chance < 1 else None,
    )
