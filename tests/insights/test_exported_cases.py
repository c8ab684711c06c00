"""Test runs of exported cases hold users' words, so they expire and are erased with them."""

import shutil
from pathlib import Path

import pytest

from assay.local.retention import expire
from tests.support.insights import asks, everything_stored, fenced, land, replays, traffic
from tests.support.retention import age_files

TEST = ("test", "cases.yaml", "--json")


@pytest.fixture
def exported(assay, model):
    land(assay, traffic(2))
    model.on(replays, lambda call: f"You asked: {call.user}")
    sound = {"outcome": "pass", "quality_issue": False, "dissatisfaction_risk": False}
    model.on(asks("dissatisfaction_risk"), lambda call: sound | {"critique": fenced(call.user, "new turn")})
    assay("revalidate", "--export", "cases.yaml")


def test_forget_erases_that_users_part_of_a_run_and_no_rerun_stores_it_again(assay, model, exported):
    assert (assay(*TEST).status, "task c0" in everything_stored()) == (0, True)
    assay("conversations", "forget", "person-0-x")
    assert assay("report", "--out", "site").status == 0
    page = Path("site/tests.html").read_text()
    assert ("task c0" in page, "task c1" in page, "erased or expired" in page) == (False, True, True)
    model.calls.clear()
    assert "1 case of erased users" in assay(*TEST).json["notes"][0]
    assert ("task c0" in everything_stored(), any("task c1" in call.user for call in model.calls)) == (False, False)


def test_in_another_store_they_expire_and_go_with_any_user(assay, runtime, exported):
    shutil.rmtree(".assay")
    assay(*TEST)
    assay("conversations", "forget", "person-0-x")
    assert "task c0" not in everything_stored()
    assay(*TEST)
    age_files(2)
    expire(runtime)
    assert "task c0" in everything_stored()
    age_files(400)
    expire(runtime)
    assert "task c0" not in everything_stored()
