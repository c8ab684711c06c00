"""A page renders whatever its stored record's schema allows, and a damaged record stops nothing."""

from pathlib import Path
from types import NoneType
from typing import Literal, get_args, get_origin

import pytest
from pydantic import BaseModel

from assay.insights.calibration.results import CALIBRATIONS
from assay.insights.diagnosis.results import DIAGNOSES
from assay.insights.history import History
from assay.insights.revalidation.results import REVALIDATIONS
from assay.report.insights import write_insights
from assay.report.site import Site
from tests.support.report import store_traffic


def other_values(annotation):
    if annotation is bool:
        return [False, True]
    if annotation is NoneType:
        return [None]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    if get_origin(annotation) in (list, dict, tuple):
        return []
    return [value for each in get_args(annotation) for value in other_values(each)]


def variations(value, seen):
    """Sets each choice, flag and optional field in turn to each of its other values, once for each class."""
    if isinstance(value, BaseModel):
        for name, field in type(value).model_fields.items():
            before = getattr(value, name)
            for other in other_values(field.annotation):
                if other != before and (change := (type(value), name, other)) not in seen:
                    seen.add(change)
                    setattr(value, name, other)
                    yield change
                    setattr(value, name, before)
            yield from variations(before, seen)
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from variations(each, seen)


@pytest.mark.parametrize("history", [DIAGNOSES, REVALIDATIONS, CALIBRATIONS], ids=lambda each: each.job)
def test_every_stored_value_of_an_insight_renders(copied, runtime, monkeypatch, history):
    site, seen, shown = Site(runtime, copied, full=False), set(), []
    results = list(history.all(runtime))
    monkeypatch.setattr(History, "all", lambda self, runtime: iter(shown if self.job == history.job else []))
    for result in results:
        shown[:] = [result]
        for _ in variations(result, seen):
            write_insights(site)
    assert len(seen) > 15


def test_an_empty_transcript_file_is_named_and_the_report_goes_on(assay, runtime):
    store_traffic(runtime, 3, days=0)
    damaged = next(Path(".assay/blobs/users").rglob("conversation-*"))
    damaged.write_bytes(b"")
    ran = assay("report")
    assert (ran.status, damaged.name in ran.out, "3 conversations" in ran.out) == (0, True, True)
