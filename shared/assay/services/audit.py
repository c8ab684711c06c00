"""The one audit trail: who did what, why, and what was known at that moment.

A prompt, an experiment and a job each store their history in the same write as the change, so that it cannot be lost.
The trail reads those, and `record` stores every other action.
"""

import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal

from pydantic import Field

from assay.experiments.store import ExperimentStore
from assay.jobs.store import all_jobs
from assay.llm.prices import dollars
from assay.records import Record, now
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.storage.ports import Partition

SubjectKind = Literal["prompt", "experiment", "job"]

_EXPERIMENT_ACTIONS = {
    "create": "created",
    "start": "started",
    "pause": "paused",
    "resume": "resumed",
    "ramp": "ramped",
    "close": "closed",
    "change_judge": "changed the judge of",
    "ship": "shipped",
    "revise": "asked for a revision of",
    "reject": "rejected",
    "keep_collecting": "kept collecting for",
}


class AuditEvent(Record):
    """It outlives retention and erasure, so it holds no user's words and names no conversation."""

    at: datetime = Field(default_factory=now)
    by: str
    action: str
    """Reads as a sentence between `by` and `subject`."""
    subject: str = ""
    kind: SubjectKind | None = None
    """What `subject` is the id of, if it is one."""
    reason: str = ""
    evidence: list[str] = []


_EVENTS = Partition("audit", AuditEvent)


def record(runtime: Runtime, by: str, action: str, subject: str = "", **about: Any) -> None:
    """Call it once the action has succeeded. `about` has the event's other fields."""
    event = AuditEvent(by=by, action=action, subject=subject, **about)
    _EVENTS.below(_month_of(event)).add(runtime.items, f"{event.at.isoformat()}/{secrets.token_hex(4)}", event)


def audit_trail(runtime: Runtime, month: str) -> list[AuditEvent]:
    """The events of a month in UTC, such as `2026-03`, the newest first."""
    recorded = _EVENTS.below(month).all(runtime.items)
    events = [*_of_prompts(runtime), *_of_experiments(runtime), *_of_jobs(runtime), *recorded]
    return sorted((each for each in events if _month_of(each) == month), key=lambda each: each.at, reverse=True)


def _month_of(event: AuditEvent) -> str:
    return f"{event.at.astimezone(UTC):%Y-%m}"


def _of_prompts(runtime: Runtime) -> Iterator[AuditEvent]:
    for entry in Registry(runtime).entries():
        event = partial(AuditEvent, subject=entry.id, kind="prompt")
        for number, signed in entry.added.items():
            yield event(at=signed.at, by=signed.by, action=f"added version {number} of", reason=signed.why)
        for change in entry.history:
            action = f"{entry.verb_of(change)} version {change.version} of"
            yield event(at=change.at, by=change.by, action=action, reason=change.why, evidence=change.evidence_then)


def _of_experiments(runtime: Runtime) -> Iterator[AuditEvent]:
    for experiment in ExperimentStore(runtime).all():
        event = partial(AuditEvent, subject=experiment.id, kind="experiment")
        for step in experiment.audit:
            action = f"{_EXPERIMENT_ACTIONS[step.action]} {f'{step.cohort} in ' if step.cohort else ''}the experiment"
            yield event(at=step.at, by=step.by, action=action, reason=step.reason, evidence=step.advice_then)


def _of_jobs(runtime: Runtime) -> Iterator[AuditEvent]:
    for job in all_jobs(runtime.items):
        yield AuditEvent(
            at=job.started,
            by=job.owner or "Somebody unnamed",
            action="resumed the job" if job.resumes else "started the job",
            subject=job.run_id,
            kind="job",
            evidence=[f"The estimate was {dollars(job.estimate.cost_usd)}."] if job.estimate else [],
        )
