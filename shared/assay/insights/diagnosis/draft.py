"""The experiment file that a diagnosis proposes."""

from collections.abc import Sequence
from math import sqrt

from assay.experiments.design.models import Candidate
from assay.files.documents import to_yaml
from assay.insights.diagnosis.gathering import JudgedActivity
from assay.records import now

_HEAD = """\
# A draft from `assay diagnose`. Each candidate tests a hypothesis that a model proposed: read it, edit or delete it.
# Set the two thresholds to what matters to you, then run `assay experiment create` on this file.
# The rates and activity under `traffic` are those of the diagnosed conversations.
"""


def draft(prompt: str, candidates: Sequence[Candidate], activity: JudgedActivity) -> str:
    mean = activity.conversations / activity.users
    spread = sqrt(max(activity.squared_conversations / activity.users - mean**2, 0)) / mean
    flagged = {"dissatisfied": activity.dissatisfied, "quality_issue": activity.quality_issue}
    # A rate of 0 or 1 would leave nothing to plan with.
    rates = {name: min(max(count / activity.conversations, 0.001), 0.999) for name, count in flagged.items()}
    fields = {
        "id": f"diagnosis-{now():%Y-%m-%d}",
        "effect_of_interest": "30%",
        "tolerable_harm": "5 points",
        "traffic": {
            **{name: round(rate, 4) for name, rate in rates.items()},
            "conversations_per_user": round(mean, 1),
            "activity_spread": min(round(spread, 1), 100),
        },
        "candidates": [each.model_dump(exclude_none=True, exclude={"settings"}) for each in candidates],
        "control": {"prompt": prompt},
    }
    return _HEAD + to_yaml(fields)
