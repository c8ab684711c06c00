"""A page renders whatever its stored record's schema allows, and a damaged record stops nothing."""

from functools import partial
from pathlib import Path
from types import NoneType
from typing import Literal, get_args, get_origin

import pytest
from pydantic import BaseModel

from assay.conversations.judging.verdicts import VerdictStore
from assay.evaluation.runs import load_evaluation
from assay.factory.outcomes import ItemTrials, read
from assay.report import charts, conversations, evaluations, experiments, factory, filters, items
from assay.report.addresses import item_page
from assay.report.calibration import calibration_page, calibrations
from assay.report.diagnosis import diagnoses, diagnosis_page
from assay.report.experiments import experiment_page
from assay.report.revalidation import revalidation_page, revalidations
from assay.report.site import Page, Site, Visit
from assay.report.transcripts import TranscriptView
from tests.support.experiments import JUDGE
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
                    vars(value)[name] = other  # Some models are frozen.
                    yield change
                    vars(value)[name] = before
            yield from variations(before, seen)
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from variations(each, seen)


def render_each(site, record, make, seen):
    for change in variations(record, seen):
        try:
            site.render("page.html", make())
        except Exception as error:
            error.add_note(f"with {change}")
            raise


@pytest.fixture
def site(copied, runtime):
    return Site(runtime, visit=Visit("http://localhost", "Ann", lambda: "token"))


@pytest.mark.parametrize(
    ("kind", "page"),
    [(diagnoses, diagnosis_page), (revalidations, revalidation_page), (calibrations, calibration_page)],
)
def test_every_stored_value_of_an_insight_renders(site, kind, page):
    runs, seen = kind(site), set()
    for result in runs.linked.values():
        render_each(site, result, partial(page, site, result.run_id), seen)
    assert len(seen) > 15


def test_every_stored_value_of_a_test_run_an_item_and_an_experiment_renders(site, monkeypatch):
    seen = set()
    monkeypatch.setattr(charts, "forest", lambda *_: "")
    run = load_evaluation(site.runtime, evaluations.evaluations(site).get(None).run_id)
    monkeypatch.setattr(evaluations, "load_evaluation", lambda *_: run)
    render_each(site, run, partial(evaluations.evaluation_page, site), seen)
    for row in factory.item_rows(site):
        evidence = read(site.runtime.blobs, row.outcome.evidence, ItemTrials)
        monkeypatch.setattr(items, "read", lambda *_, evidence=evidence: evidence)
        render_each(site, [evidence, row.outcome, row.review, row.entry], partial(items.item_page, site, row), seen)
    tested = experiments.experiment_rows(site)[0]
    monkeypatch.setattr(experiments, "experiment_row", lambda *_: tested)
    make = partial(experiment_page, site, tested.experiment)
    render_each(site, [tested.report, tested.experiment], make, seen)
    assert len(seen) > 100


def test_every_stored_value_of_a_verdict_renders(site):
    verdict = next(each for each in VerdictStore(site.runtime.items).read(JUDGE) if each.findings and each.minor)
    seen = set()

    def page():
        assert verdict.conversation_id in filters.searchable(verdict) + conversations.verdict_row(site, verdict)
        return Page("transcript", {"view": TranscriptView(site, {JUDGE: verdict}, JUDGE, [], []), "test": None})

    render_each(site, verdict, page, seen)
    assert len(seen) > 15


def test_an_empty_transcript_file_is_named_and_the_report_goes_on(assay, runtime):
    store_traffic(runtime, 3, days=0)
    damaged = next(Path(".assay/blobs/users").rglob("conversation-*"))
    damaged.write_bytes(b"")
    ran = assay("report")
    assert (ran.status, damaged.name in ran.out, "3 conversations" in ran.out) == (0, True, True)


def test_a_damaged_run_and_a_damaged_draft_are_named_and_the_report_goes_on(assay, copied, runtime):
    weak = next(row for row in factory.item_rows(Site(runtime)) if row.id == "support/weak")
    run_id = diagnoses(Site(runtime)).get(None).run_id
    damaged = [Path(".assay/blobs", weak.outcome.evidence), next(Path(".assay/blobs").rglob(f"{run_id}.json"))]
    for path in damaged:
        path.write_text("{")
    ran = assay("report")
    assert (ran.status, [path.name in ran.out for path in damaged]) == (0, [True, True])
    assert "This page&#39;s record is damaged" in (copied / item_page("support/weak")).read_text()
