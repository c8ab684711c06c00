"""A team upgrades in the middle of its work, and goes on. `in_use.py` says what it had done."""

import json
from pathlib import Path

import pytest

from assay import ExperimentClient
from assay.llm.prices import dollars
from tests.formats import faulty, reviewed
from tests.formats.in_use import EXPERIMENT, enrolled
from tests.formats.stores import FOLDER, request_hash, restore
from tests.support.everything import play_everything
from tests.support.insights import land


@pytest.fixture(params=sorted(FOLDER.glob("in-use-*.json.gz")), ids=lambda path: path.name)
def released(request, model, monkeypatch):
    return reopen(request.param, model, monkeypatch)


def reopen(path, model, monkeypatch):
    play_everything(model)
    snapshot = restore(path)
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


def test_a_rerun_of_the_last_releases_catalog_calls_no_model_and_adds_no_version(assay, model, monkeypatch):
    reopen(FOLDER / "in-use-2.json.gz", model, monkeypatch)
    before = assay("registry", "list", "--json").json
    assert assay("factory", "run", "specs.yaml").status == 0
    assert (model.calls, assay("registry", "list", "--json").json) == ([], before)


def test_a_running_experiment_goes_on(released, assay, model):
    def report():
        return assay("experiment", "report", "winter", "--json").json

    def judged():
        return [cohort["judged"] for cohort in report()["cohorts"]]

    def warnings():
        return {each["code"]: each["message"] for each in report()["warnings"]}

    [(frozen, stored_format)] = [
        (json.loads(data)["judge_version"], json.loads(data)["format_version"])
        for part, _, data, _ in released["rows"]
        if part == "experiments"
    ]
    retired = stored_format == 1
    Path("winter.yaml").write_text(EXPERIMENT)
    assert assay("experiment", "create", "winter.yaml").status == 0  # The same file is no change to it.
    assert (report()["judge_version"] != frozen, judged()) == (retired, [0, 0, 0] if retired else [2, 2, 2])
    land(assay, enrolled(range(6, 12)))
    if retired:
        assert judged() == [2, 2, 2]
        price = dollars(assay("conversations", "rejudge", "--dry-run", "--json").json["cost_usd"])
        assert "leaves out 6 conversations. `assay conversations rejudge`" in warnings()["retired_judge"]
        assert warnings()["retired_judge"].endswith(f"6 stored conversations again, for about {price}.")
        assert assay("conversations", "rejudge").status == 0
    assert judged() == [4, 4, 4]
    assert warnings().keys().isdisjoint({"other_judge", "retired_judge"})
    assert assay("conversations", "verdicts", "--json", "--judge-version", frozen).out.count('"judged"') >= 6
    assert [each["action"] for each in report()["audit"]].count("change_judge") == retired
    assert assay("experiment", "ramp", "winter", "100%").status == 0
    assert ExperimentClient(timeout=30).choose("winter", "u").assignments
    assert assay("experiment", "close", "winter").status == 0
    assert not ExperimentClient(timeout=30).choose("winter", "u").assignments


@pytest.mark.parametrize("path", sorted(FOLDER.glob("reviewed-*.json.gz")), ids=lambda path: path.name)
def test_an_approval_and_a_dismissal_hold_through_a_rerun(assay, model, monkeypatch, path):
    reopen(path, model, monkeypatch)
    items = assay(*reviewed.RUN.split(), "--json").json["items"]
    said = {each["id"]: (each["status"], each["version"], each["reasons"][0].split()[0]) for each in items}
    assert said == {"support/approved": ("promoted", 1, "approved"), "support/dismissed": ("review", None, "dismissed")}
    assert (model.calls, assay("review", "list", "--json").json) == ([], [])


def test_a_rerun_finds_the_same_faults_and_so_brings_back_nothing_that_was_dismissed(assay, model, monkeypatch):
    before = json.loads(reopen(FOLDER / "faulty-2.json.gz", model, monkeypatch)["ran"])["items"]
    for now, then in zip(assay(*faulty.RUN.split(), "--json").json["items"], before, strict=True):
        said, *reasons = now["reasons"]
        assert (said.split()[0], reasons, now["scores"]) == ("dismissed", then["reasons"], then["scores"])
    assert (model.calls, assay("review", "list", "--json").json) == ([], [])
