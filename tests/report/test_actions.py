"""The app's forms: each acts once, is told when it is stale, and keeps what was typed when it fails."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from assay.errors import StorageError
from assay.insights.calibration.files import read_labels
from assay.insights.calibration.label_store import LabelStore, majority
from assay.records import digest
from assay.registry.store import Registry
from assay.report.addresses import experiment_page, item_page
from assay.services import experiments
from assay.services.conversations import forget_user
from assay.storage.users import conversation_key
from tests.support.experiments import FILE, store_verdicts
from tests.support.pages import Visitor
from tests.support.report import HOSTILE, store_traffic
from tests.support.server import serving

TRANSCRIPT = f"transcript.html?c={conversation_key('made-up-0')}"
MISSED = {"quote": "All the tests pass now.", "message": "5", "dimension": "scope", "note": "Nobody asked <b>."}
WINTER = experiment_page("winter")


@pytest.fixture
def transcript(runtime, visitor):
    store_traffic(runtime, 1)
    return visitor.get(TRANSCRIPT)


@pytest.fixture
def winter(runtime, visitor):
    for variant, rate in (("control", 0.3), ("verify", 0.3), ("act", 0.3)):
        store_verdicts(runtime, variant, 12, quality_issue=rate)
    Path("winter.yaml").write_text(FILE)
    experiments.create_experiment(runtime, Path("winter.yaml"))
    return visitor.get(WINTER).submit("start")


def audit(runtime):
    return [(each.action, each.cohort) for each in experiments.show_experiment(runtime, "winter").experiment.audit][2:]


@pytest.mark.parametrize(
    ("change", "headers"),
    [({"token": ""}, {}), ({"token": "0.é"}, {}), ({"action": "other"}, {}), ({}, {"origin": "https://example.com"})],
)
def test_a_form_that_the_app_did_not_make_does_nothing(runtime, visitor, transcript, change, headers):
    assert visitor.post(f"/{TRANSCRIPT}", transcript.form("missed") | MISSED | change, **headers).status == 403
    assert LabelStore(runtime).disputes() == []


def test_pages_cannot_be_framed_or_cached_and_odd_addresses_get_an_answer(visitor):
    headers = visitor.get("/").headers
    assert ("frame-ancestors 'none'" in headers["content-security-policy"], headers["cache-control"]) == (
        True,
        "no-store",
    )
    missing = ("items/none.html", "runs/none.html", "a/b/c.html", "trends/none.html", "assets/site.py", "assets/%2e%2e")
    assert {visitor.get(address).status for address in missing} == {404}
    assert visitor.post("/", {"note": "x" * 600_000}).status == 413


def test_a_form_outlasts_a_restart_and_acts_once_between_two_servers(runtime, visitor, transcript):
    form = transcript.form("missed") | MISSED
    with serving(runtime, judge=False) as restarted:
        assert "Your finding is saved." in Visitor(restarted).post(f"/{TRANSCRIPT}", form).words
    assert "Your finding is saved." in visitor.post(f"/{TRANSCRIPT}", form).words
    assert visitor.get("audit.html").words.count("added a missed finding") == 1


def test_another_persons_form_comes_back_filled_in(server, transcript):
    refused = Visitor(server, "Bo").post(f"/{TRANSCRIPT}", transcript.form("missed") | MISSED)
    assert (refused.status, "Nobody asked &lt;b&gt;.</textarea>" in refused.html) == (403, True)
    assert "Your finding is saved." in refused.submit("missed", **MISSED).words


def test_a_failed_save_keeps_what_was_typed_and_can_be_sent_again(runtime, transcript, monkeypatch):
    def fail(*_):
        raise StorageError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(LabelStore, "add_dispute", fail)
        failed = transcript.submit("missed", **MISSED)
        assert (failed.status, "Not saved. The disk is full." in failed.words) == (503, True)
        assert "Nobody asked &lt;b&gt;.</textarea>" in failed.html
        patch.setattr(LabelStore, "disputes", fail)
        assert "Your note Nobody asked <b>." in transcript.submit("missed", **MISSED).words
    assert "Scope, missed by the judge. Nobody asked <b>." in transcript.submit("missed", **MISSED).words


def test_a_missed_finding_can_be_kept_as_a_test_and_withdrawn(runtime, transcript):
    page = transcript.submit("missed", **MISSED | {"note": HOSTILE})
    assert "<script>window" not in page.html
    page = page.submit("keep")
    assert "Kept as a test" in page.words
    assert "missed by the judge" not in page.submit("withdraw").words


def test_an_erased_conversation_takes_no_dispute(runtime, transcript):
    forget_user(runtime, digest(0))
    page = transcript.submit("missed", **MISSED)
    assert (page.status, "has been erased" in page.words, LabelStore(runtime).disputes()) == (409, True, [])


def test_a_double_click_acts_once(runtime, visitor, winter):
    form = winter.form("decide", "act") | {"decision": "reject", "reason": "No."}
    with ThreadPoolExecutor(2) as pool:
        pages = list(pool.map(lambda _: visitor.post(f"/{WINTER}", form), range(2)))
    assert ([page.status for page in pages], audit(runtime)) == ([200, 200], [("reject", "act")])


def test_a_stale_experiment_page_is_told_so(runtime, winter):
    winter.submit("pause", "verify")
    stale = winter.submit("decide", "act", decision="reject", reason="Too risky.")
    assert (stale.status, "Too risky.</textarea>" in stale.html, audit(runtime)) == (409, True, [("pause", "verify")])
    store_verdicts(runtime, "act", 200, seed=1)
    assert (
        "The evidence on winter has changed"
        in stale.submit("decide", "act", decision="reject", reason="Too risky.").words
    )


def test_a_decision_against_the_advice_needs_a_reason_and_a_directional_result_never_ships(runtime, winter):
    assert winter.submit("decide", "act", decision="reject").status == 409
    assert "cannot ship" in winter.submit("decide", "act", decision="ship", reason="I like it.").words
    assert audit(runtime) == []


def test_a_stale_item_page_neither_approves_nor_rolls_back(assay, copied, runtime, visitor):
    triage, weak = visitor.get(item_page("support/triage")), visitor.get(item_page("support/weak"))
    assert "Version 1 is live." in triage.submit("rollback", reason="It rambles.").words
    assert triage.submit("rollback", reason="Me too.").status == 409
    assert "tested again" in weak.submit("approve", reason="Fine.", evidence="factory/evidence/earlier.json").words
    assert weak.submit("approve", reason=" ").status == 409
    assert Registry(runtime).find("support/weak") is None


def test_a_page_opened_before_a_colleague_dismissed_the_draft_neither_approves_nor_dismisses(copied, runtime, visitor):
    earlier = visitor.get(item_page("support/weak"))
    assert earlier.submit("dismiss", reason="It invents refunds.").status == 200
    for action in ("approve", "dismiss"):
        refused = earlier.submit(action, reason="Looks fine.")
        assert (refused.status, "The draft has changed since you opened" in refused.words) == (409, True)
        assert "It invents refunds." in refused.words
    assert Registry(runtime).find("support/weak") is None
    assert "Version 1 is live" in refused.submit("approve", reason="I have read why.").words


def test_the_judges_answer_is_hidden_until_the_person_has_given_theirs(runtime, server):
    visitor = Visitor(server, "Ann", "reviewer")
    store_traffic(runtime, 12)
    page = visitor.get("label.html").submit("draw")
    for _ in range(11):
        blind = page.html[page.html.index('class="messages"') : page.html.index('aria-label="Progress"')]
        assert not [word for word in ("<mark", "annotation", "winter", "Fix the date", "Judge") if word in blind]
        shown = page.submit("label", dissatisfied="yes", quality_issue="unsure", note="=Hm")
        assert "You Judge" in shown.words
        page = shown.submit("note", note="=Hm")
    assert "You have labelled every conversation" in page.words
    assert Visitor(server, "Bo", "reviewer").get(shown.address).form("label")
    assert shown.submit("note", note="Clearer").status == 200
    Path("labels.csv").write_bytes(visitor.get("/exports/labels.csv").html.encode())
    again = read_labels(Path("labels.csv"), [])
    assert {(each.reviewer, each.note) for each in again.given} == {("Ann", "=Hm"), ("Ann", "Clearer")}
    assert (len(majority(again.given)), again.sample) == (
        11,
        Visitor(server, "Cy").get("label.html").form("calibrate")["subject"],
    )


def test_a_label_that_fails_stays_on_its_conversation(runtime, visitor):
    store_traffic(runtime, 4)
    page = visitor.get("label.html").submit("draw")
    failed = page.submit("label", dissatisfied="no", note="Half done")
    assert (failed.status, failed.form("label")["dissatisfied"]) == (409, "no")
    assert failed.form("label")["subject"] == page.form("label")["subject"]
    assert page.submit("label", dissatisfied="no", quality_issue="no").status == 200
    assert "has labelled this conversation" in page.submit("label", dissatisfied="yes", quality_issue="no").words


def test_reading_disputing_and_labelling_work_on_aws_storage(aws_runtime, monkeypatch):
    monkeypatch.setattr(aws_runtime.host, "pseudonym_key", lambda: b"made-up")
    store_traffic(aws_runtime, 2)
    with serving(aws_runtime, judge=False) as server:
        visitor = Visitor(server)
        assert "2 of 2 conversations" in visitor.get("conversations.html").words
        assert "missed by the judge" in visitor.get(TRANSCRIPT).submit("missed", **MISSED).words
        asked = visitor.get("label.html").submit("draw")
        assert "1 more needed" in asked.submit("label", dissatisfied="no", quality_issue="no").words
