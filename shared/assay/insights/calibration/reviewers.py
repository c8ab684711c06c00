"""How well people agree with each other, which is about the most that can be asked of the judge."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from statistics import fmean

from pydantic import BaseModel

from assay.insights.calibration.label_store import Label, votes


class ReviewerAgreement(BaseModel):
    conversations: int
    """Those that two or more people labelled."""
    unanimous: int
    kappa: float | None
    """Fleiss' kappa. None when everybody always gave the same answer."""


def between_reviewers(labels: Iterable[Label]) -> dict[str, ReviewerAgreement]:
    shared: dict[str, list[list[bool]]] = defaultdict(list)
    for said in votes(labels).values():
        for metric, answers in said.items():
            if len(answers) > 1:
                shared[metric].append(answers)
    return {metric: _agreement(rows) for metric, rows in shared.items()}


def _agreement(rows: list[list[bool]]) -> ReviewerAgreement:
    observed = fmean(fmean(first == second for first, second in combinations(answers, 2)) for answers in rows)
    yes = fmean(fmean(answers) for answers in rows)
    chance = yes**2 + (1 - yes) ** 2
    return ReviewerAgreement(
        conversations=len(rows),
        unanimous=sum(len(set(answers)) == 1 for answers in rows),
        kappa=(observed - chance) / (1 - chance) if chance < 1 else None,
    )
