"""Format 2 kept test runs of exported conversations for ever. The store here has one, beside a team's own cases."""

import json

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
