"""What records state about their conversation, and whose word stands where they disagree."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from assay.conversations.logs.views import CallSetup
from assay.conversations.models import Conversation
from assay.records import digest

IDENTITY_LABELS = ("user_id", "surface", "prompt_version", "forked_from")
_COHORT = "assignments."
_LAST = 10**9
_MOST_METRICS = 96  # A conversation holds 100, with the four that are derived.


class Label(NamedTuple):
    """A value, after the rank of the record that gave it."""

    offset: int
    order: int
    value: Any


class Metric(NamedTuple):
    """A value, after the time and the last position of the record that gave it."""

    seconds: float
    end: int
    value: bool | float


def with_labels(known: dict[str, Label], record: Conversation) -> dict[str, Label]:
    """The earliest record's stands, so a cohort cannot drift."""
    milliseconds = int(record.timestamp.timestamp() * 1000) if record.timestamp else 0
    order = (milliseconds if record.call else 0) or record.offset + len(record.messages)
    rank = (record.offset, order) if record.messages or record.call else (_LAST, milliseconds)
    # A call's model, prompt and tools stay with the call, which may prove to be no part of the conversation.
    names = (*IDENTITY_LABELS, *([] if record.call else CallSetup.model_fields))
    stated = {name: getattr(record, name) for name in names}
    labels = dict(known)
    for name, value in (stated | {_COHORT + name: variant for name, variant in record.assignments.items()}).items():
        if value and (name not in labels or _takes_over(name, Label(*rank, value), labels[name])):
            labels[name] = Label(*rank, value)
    return labels


def _takes_over(name: str, claim: Label, known: Label) -> bool:
    if (claim.offset, claim.order) != (known.offset, known.order):
        return (claim.offset, claim.order) < (known.offset, known.order)
    # Between equals a cohort stays as it is, until a person corrects it.
    return not name.startswith(_COHORT) and claim.value != known.value and digest(claim.value) < digest(known.value)


def assignments_in(labels: dict[str, Label]) -> dict[str, str]:
    return {name.removeprefix(_COHORT): labels[name].value for name in sorted(labels) if name.startswith(_COHORT)}


def with_metrics(known: dict[str, Metric], record: Conversation) -> dict[str, Metric]:
    """The latest stands: by time where both have one, and else by position."""
    seconds = record.timestamp.timestamp() if record.timestamp else 0
    end = record.offset + len(record.messages) if record.messages and not record.call else _LAST
    metrics = dict(known)
    for name, value in record.metrics.items():
        old = metrics.get(name, Metric(0, 0, 0))
        by_time = seconds and old.seconds and seconds != old.seconds
        if (name in metrics or len(metrics) < _MOST_METRICS) and (seconds > old.seconds if by_time else end >= old.end):
            metrics[name] = Metric(seconds, end, value)
    return metrics


class CohortClaims(BaseModel):
    """Each field goes by experiment."""

    claimed: dict[str, list[str]] = Field(default_factory=dict)
    """Every variant that was named, once there are two."""
    refused: dict[str, list[str]] = Field(default_factory=dict)
    """The variants of other runs under this id. Their later parts are refused too."""
    corrections: dict[str, str] = Field(default_factory=dict)

    def noting(self, standing: Mapping[str, str], *claims: Mapping[str, str]) -> "CohortClaims":
        claimed = dict(self.claimed)
        for claim in claims:
            for experiment, variant in rivals(standing, claim).items():
                claimed[experiment] = sorted({*claimed.get(experiment, []), standing[experiment], variant})
        return self if claimed == self.claimed else self.model_copy(update={"claimed": claimed})

    def refusing(self, standing: Mapping[str, str], claim: Mapping[str, str]) -> "CohortClaims":
        refused = dict(self.refused)
        for experiment, variant in rivals(standing, claim).items():
            refused[experiment] = sorted({*refused.get(experiment, []), variant})
        return self.noting(standing, claim).model_copy(update={"refused": refused})


def rivals(standing: Mapping[str, str], claim: Mapping[str, str]) -> dict[str, str]:
    """The variants of a claim that differ from those that stand."""
    return {name: variant for name, variant in claim.items() if standing.get(name, variant) != variant}
