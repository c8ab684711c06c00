"""A team upgrades in the middle of its work, and goes on. `in_use.py` says what it had done."""

import json

import pytest

from tests.formats.in_use import enrolled
from tests.formats.stores import FOLDER, request_hash, restore
from tests.support.everything import play_everything
from tests.support.insights import land


@pytest.fixture(params=sorted(FOLDER.glob("in-use-*.json.gz")), ids=lambda path: path.name)
def released(request, model, monkeypatch):
    play_everything(model)
    snapshot = restore(request.param)
    # From format 2 a store knows its server's address, and the stand-in is on another port now.
    for part, _, data, _ in snapshot["rows"]:
        if part == "servers":
            monkeypatch.setenv("ASSAY_MOVED_SERVERS", json.dumps({model.url: json.loads(data)["address"]}))
    return snapshot


def test_a_rerun_buys_nothing_whose_request_is_unchanged_and_undoes_no_rollback(released, assay, model):
    rolled_back = ("support/written", "support/authored")

    def live():
        shown = [assay("registry", "show", name, "--json").json for name in rolled_back]
        return [(each["version"], each["template"]) for each in shown]

    before = live()
    assert [version for version, _ in before] == [1, 1]
    for line in released["rerun"]:
        model.calls.clear()
        ran = assay(*line.split())
        assert ran.status == 0, ran.out + ran.err
        # A release may change its own prompts, and then pays for the new requests.
        assert [call.user for call in model.calls if request_hash(call) in released["bought"]] == [], line
        # No release changes a team's own template on its own cases, so those replies are reused for good.
        assert [call.user for call in model.calls if call.user.startswith(("Sort: ", "Classify: "))] == [], line
    assert live() == before


def test_a_running_experiment_goes_on_getting_verdicts_from_the_judge_that_it_froze(released, assay):
    before = assay("experiment", "report", "winter", "--json").json
    land(assay, enrolled(range(6, 12)))
    after = assay("experiment", "report", "winter", "--json").json
    assert after["judge_version"] == before["judge_version"]
    assert [[cohort["judged"] for cohort in report["cohorts"]] for report in (before, after)] == [[2, 2, 2], [4, 4, 4]]
    assert "other_judge" not in [warning["code"] for warning in after["warnings"]]
