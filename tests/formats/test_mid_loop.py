"""A team upgrades halfway round the loop, and goes on. `mid_loop.py` says what it had done."""

import shlex

import pytest

from assay import Prompts
from tests.formats import mid_loop
from tests.formats.stores import FOLDER
from tests.formats.test_stored_formats import still_holds, values
from tests.formats.test_upgrade import reopen


def versions():
    prompts = Prompts()
    return [prompts.get("box-office", user_id=user).version for user in range(100)]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("mid-loop-*.json.gz")), ids=lambda path: path.name)
def test_versions_cohorts_answers_and_people_hold(assay, model, monkeypatch, path):
    snapshot = reopen(path, model, monkeypatch)
    before = versions()
    for line, printed in snapshot["printed"].items():
        assert still_holds(values(assay(*shlex.split(line), "--json").out), values(printed)), line
    assert [assay(*shlex.split(line)).status for line in mid_loop.RERUN] == [0, 0, 0]
    assert model.calls == []
    assert assay("experiment", "ramp", "refunds", "100%").status == 0
    assert set(zip(before, versions(), strict=True)) == {(1, 1), (1, 2), (2, 2)}
