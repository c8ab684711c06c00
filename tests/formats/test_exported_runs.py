"""Format 2 kept test runs of exported conversations for ever. The store here has one, beside a team's own cases."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from assay.evaluation.runs import EVALUATIONS, load_evaluation
from tests.formats.stores import FOLDER, restore
from tests.formats.test_stored_formats import still_holds
from tests.support.insights import everything_stored


def test_an_old_run_opens_whole_keeps_its_replies_and_goes_with_a_user(assay, model, monkeypatch, request):
    snapshot = restore(FOLDER / "exported-2.json.gz")
    [address] = [json.loads(data)["address"] for part, _, data, _ in snapshot["rows"] if part == "servers"]
    monkeypatch.setenv("ASSAY_MOVED_SERVERS", json.dumps({model.url: address}))
    then = json.loads(snapshot["printed"])
    again = assay("test", "exported.yaml", "faq.yaml", "--samples", 2, "--json")
    assert (still_holds(again.json["results"], then["results"]), model.calls) == (True, [])
    runtime = request.getfixturevalue("runtime")
    old = load_evaluation(runtime, [*EVALUATIONS.all(runtime)][-1].run_id).model_dump(mode="json")
    assert still_holds([old["cases"], old["results"]], [then["cases"], then["results"]])
    assay("conversations", "forget", "person-0-x")
    assert ("task c0" in everything_stored(), "refund 1" in everything_stored()) == (False, True)
    assert assay("test", "faq.yaml", "--samples", 2, "--json").json["cost_usd"] == 0


def test_an_old_run_loses_its_exported_cases_if_a_user_was_erased_before_the_upgrade(assay):
    restore(FOLDER / "exported-2.json.gz")
    with closing(sqlite3.connect(".assay/items.sqlite")) as database, database:
        database.execute("INSERT INTO items VALUES ('forgotten/a', ?, '{\"format_version\":2}', 1, NULL)", ["a" * 32])
    assert assay("report", "--out", "site").status == 0
    shared = [path for name in ("evaluations", "replies") for path in Path(".assay/blobs", name).rglob("*.json")]
    assert not any("task c0" in path.read_text() for path in [*shared, Path("site/tests.html")])
    assert not Path(".assay/blobs/users/anonymous-exported").exists()
    assert "refund 1" in everything_stored()


def test_a_reply_that_may_be_of_a_teams_own_case_stays_where_it_is_found(assay):
    restore(FOLDER / "exported-2.json.gz")
    [page] = Path(".assay/blobs/evaluations").glob("*/0.json")
    run = json.loads(page.read_text())
    [exported, *_] = (check["reason"] for result in run["results"] for check in result["checks"])
    run["results"][-1]["checks"].append({"type": "expected", "status": "passed", "reason": f'"23 kg". {exported}'})
    page.write_text(json.dumps(run))
    judged = [path for path in Path(".assay/blobs/replies").rglob("*.json") if exported in path.read_text()]
    assert assay("registry", "list").status == 0
    assert judged and all(path.exists() for path in judged)
