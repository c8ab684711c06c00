"""What makes two of the factory's values the same."""

import pytest

from assay.factory.gate.records import GateRecord
from assay.factory.identity import content, task_content
from assay.migrations.steps.v3_45_gate_runs import _trial
from tests.support.stored_trials import VERSIONS


def upgraded(stored):
    return GateRecord.model_validate(stored | {"trial": _trial("id", stored["trial"])})


@pytest.mark.parametrize("kind", VERSIONS)
def test_notes_and_formats_do_not_count_and_inputs_and_criteria_do(kind):
    stored, edited = (upgraded(VERSIONS[kind]) for _ in range(2))
    case = edited.trial.cases[0]
    case.description, case.metadata, edited.trial.format_version = "A note", {"owner": "Ann"}, 0
    edited.spec.cases, edited.spec.starter = [case, case], not stored.spec.starter
    assert (content(edited.trial), task_content(edited.spec)) == (content(stored.trial), task_content(stored.spec))
    case.input, edited.spec.criteria = {"other": "input"}, ["Another criterion"]
    assert content(edited.trial) != content(stored.trial)
    assert task_content(edited.spec) != task_content(stored.spec)
