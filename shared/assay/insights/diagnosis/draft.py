"""The experiment file that a diagnosis proposes, and how long the team's traffic would take to fill it."""

from collections.abc import Sequence
from math import ceil, sqrt
from typing import Any

from assay.conversations.judging.models import DISSATISFACTION
from assay.errors import InputError
from assay.experiments.design.goals import goals_of
from assay.experiments.design.models import Design
from assay.experiments.design.planning import plan
from assay.files.documents import to_yaml
from assay.files.text import plural
from assay.insights.diagnosis.gathering import Arrivals, Gathered, JudgedActivity
from assay.insights.diagnosis.results import Complaint, DraftSize
from assay.records import now

_HEAD = """\
# A draft from `assay diagnose`. Each candidate tests a hypothesis that a model proposed: read it, edit or delete it.
# Set the two thresholds to what matters to you, then run `assay experiment create` on this file.
# The metrics, and the rates and activity under `traffic`, come from the diagnosed conversations.
"""


def draft(seen: Gathered, complaints: Sequence[Complaint]) -> tuple[str | None, DraftSize | None]:
    """None unless a complaint has a candidate."""
    candidates = [each.candidate for each in complaints if each.candidate]
    if not candidates:
        return None, None
    flagged = {"dissatisfied": seen.activity.dissatisfied, "quality_issue": seen.activity.quality_issue}
    primary = _primary([name for each in complaints if each.candidate for name in each.dimensions], flagged)
    ref, prompt = seen.subject.ref, seen.subject.instructions.text
    fields: dict[str, Any] = {
        "id": f"diagnosis-{now():%Y-%m-%d}",
        "metrics": primary,
        "guardrails": [name for name in flagged if name not in primary],
        "effect_of_interest": "30%",
        "tolerable_harm": "5 points",
        "traffic": traffic_of(seen.activity),
        "candidates": [each.model_dump(exclude_none=True, exclude={"settings"}) for each in candidates],
        "control": {"registry": {"id": ref.id, "version": ref.version}} if ref else {"prompt": prompt},
    }
    size = _size(fields, seen.arrivals)
    return _HEAD + (f"# {describe(size)}\n" if size else "") + to_yaml(fields), size


def traffic_of(activity: JudgedActivity) -> dict[str, float]:
    """What an experiment's plan should assume, going by these conversations."""
    mean = activity.conversations / activity.users
    spread = sqrt(max(activity.squared_conversations / activity.users - mean**2, 0)) / mean
    return {
        "dissatisfied": planning_rate(activity.dissatisfied, activity.conversations),
        "quality_issue": planning_rate(activity.quality_issue, activity.conversations),
        "conversations_per_user": round(mean, 1),
        "activity_spread": min(round(spread, 1), 100),
    }


def planning_rate(count: float, of: int) -> float:
    """A rate of 0 or 1 would leave nothing to plan with."""
    return round(min(max(count / of, 0.001), 0.999), 4)


def describe(size: DraftSize) -> str:
    needs = f"It needs {plural(size.users, 'user')}"
    if size.days is None:
        return f"{needs}. These conversations span under a day, or end with no new users, so they cannot say how long."
    return f"{needs}: about {plural(size.days, 'day')} of your traffic."


def _primary(dimensions: Sequence[str], flagged: dict[str, int]) -> list[str]:
    """The signals that these dimensions raise. The plan is sized for the rarest, so a much rarer one only guards."""
    raised = {"dissatisfied" if name == DISSATISFACTION else "quality_issue" for name in dimensions}
    commonest = max(flagged[name] for name in raised)
    return [name for name, count in flagged.items() if name in raised and count * 2 >= commonest]


def _size(fields: dict[str, Any], arrivals: Arrivals) -> DraftSize | None:
    design = Design.model_validate(fields)
    try:
        users = plan(design, list(goals_of(design, ()).values())).traffic
    except InputError:  # `assay experiment create` says which threshold to raise.
        return None
    days = arrivals.days_for(users)
    return DraftSize(users=users, days=None if days is None else ceil(days))
