"""Every kind of job that has a state machine. Each is imported when needed, so that none slows another's start."""

from pkgutil import resolve_name
from typing import Any

from assay.errors import InputError
from assay.jobs.kinds import JobKind

KINDS = {
    "factory": "assay.factory.run.job:FACTORY",
    "test": "assay.evaluation.job:TEST",
    "diagnose": "assay.insights.diagnosis.job:DIAGNOSE",
    "topics": "assay.insights.topics.job:TOPICS",
    "ask": "assay.insights.asking.job:ASK",
    "revalidate": "assay.insights.revalidation.job:REVALIDATE",
    "calibrate": "assay.insights.calibration.job:CALIBRATE",
    "improve": "assay.insights.improvement.job:IMPROVE",
}


def kind_named(name: str) -> JobKind[Any, Any]:
    if name not in KINDS:
        raise InputError(f"no kind of job is named {name!r}; there are {', '.join(KINDS)}")
    kind: JobKind[Any, Any] = resolve_name(KINDS[name])
    return kind
