"""What each page says, in the static report and in the app alike."""

import re
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.conversations.judging.models import Finding
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.errors import StorageError
from assay.factory.results import Trial, Workflow
from assay.files.numerals import points
from assay.insights.monitor.results import Alert, MonitorCheck, store_check
from assay.llm.prices import dollars
from assay.report import conversations, diffs, flow, site
from assay.report.addresses import experiment_page, item_page, slug
from assay.report.background_count import BackgroundCount
from assay.report.site import Site
from assay.report.transcripts import Annotation, shown_messages
from assay.report.wording import minus
from assay.services.report import write_report
from tests.support.experiments import JUDGE
from tests.support.insights import ANGRY
from tests.support.pages import words_of
from tests.support.report import add_every_relation, store_traffic
from tests.support.server import until

OLDER = f"conversations-{slug(JUDGE)}.html"


@pytest.fixture(params=["static", "live"])
def read(request, written):
    """A page of the shared store, as HTML."""
    if request.param == "static":
        return lambda page: (written / page).read_text()
    request.getfixturevalue("copied")
    visitor = request.getfixturevalue("visitor")
    return lambda page: visitor.get(page).html


def test_pages_say_what_is_live_and_lead_to_their_evidence(read):
    assert "2 of 4 items are live" in words_of(read("factory.html"))
    assert re.search(
        r"Ticket triage support/triage Live, v2 No longer passes Edit in review 86", words_of(read("factory.html"))
    )
    edited = read(item_page("support/triage"))
    assert re.search(
        "Live: version 2 .*no longer passes the gate on .*Draft, not live .*What the draft changes", words_of(edited)
    )
    assert "Live, version 2 85 of 100" in words_of(edited)
    assert "Draft 55 of 100" in words_of(edited)
    assert "in place of version 2" in edited

    experiment = words_of(read(experiment_page("winter")))
    assert "Intends Runs the tests before it says that it is done. Risks Slower answers." in experiment
    assert "<ins>- Run the tests." in read(experiment_page("winter")).replace("<ins>\n", "<ins>")

    tests = words_of(read("tests.html"))
    assert re.search("Case 1: How long .* Broken .*5 to 7 days.* Failed 90 days.", tests)

    calibration = words_of(read("calibration.html"))
    assert "The leniency check failed" in calibration
    assert "on 24 rows" in calibration
    assert "User dissatisfied: the label is no, and the judge said yes." in calibration

    assert "All 13 conversations" in words_of(read("diagnosis.html"))
    assert re.search("Before 85 of 100 .*After .*Not JSON", words_of(read("revalidation.html")))


def test_both_commands_of_a_review_are_written_out(written):
    page = words_of((written / item_page("support/weak")).read_text())
    assert 'assay review approve support/weak --reason "Why it may ship"' in page
    assert 'assay review dismiss support/weak --reason "Why it is dismissed"' in page


def test_a_rollback_shows_the_version_that_is_live(assay, copied, visitor):
    assay("registry", "rollback", "support/triage", "--by", "ann", "--reason", "It rambles.")
    page = visitor.get(item_page("support/triage")).words
    live = page[page.index("Live: version 1") : page.index("Draft, not live")]
    assert ("Sort this" in live, "Triage this" in live, "by ann" in live) == (True, False, True)
    # Version 2 failed its revalidation, and is live no more.
    assert "no longer passes" not in page


def test_an_older_judges_figures_are_not_taken_for_the_current_ones(copied, runtime, visitor):
    store_traffic(runtime, 1, judge="newest")
    page = visitor.get("calibration.html")
    assert ("version newest, has not been measured" in page.words, "on 24 rows" in page.words) == (True, False)
    assert "not the current judge's" in page.follow("Labels, judge").words


def test_several_complaints_of_each_relation_are_shown(copied, runtime, visitor):
    add_every_relation(runtime)
    page = visitor.get("diagnosis.html")
    assert [page.words.count(each) for each in ("contributes:", "is missing", "not the cause")] == [3, 2, 2]
    assert re.findall('id="blamed-(.)"', page.html) == ["1", "2", "5"]


def test_a_replayed_cases_quote_leads_to_the_message_that_has_it(copied, visitor):
    page = visitor.get("revalidation.html").follow("Replayed conversations")
    anchor, quote = re.search(r'#(quote-[^"]+)">“([^”]+)”', page.html).groups()
    assert re.search(rf'id="{anchor}"></span><mark[^>]*>{re.escape(quote)}', page.follow("“").html)


def test_the_list_pages_filters_and_searches(copied, runtime, visitor, monkeypatch):
    verdicts = list(VerdictStore(runtime.items).read(JUDGE))

    def found(query):
        return int(re.search(r'role="status">([\d,]+) of', visitor.get(f"{OLDER}?{query}").html)[1])

    week = [each for each in verdicts if date(2026, 10, 12) <= each.timestamp.date() <= date(2026, 10, 18)]
    wanted = [each for each in week if each.quality_issue and each.assignments["winter"] == "act"]
    assert found("since=2026-10-12&until=2026-10-18&show=quality_issue&cohort=winter:act") == len(wanted) > 0
    assert found("show=minor") == sum(bool(each.minor) for each in verdicts)
    assert (
        found("q=%E2%80%9CThat+works,%0Athanks.%E2%80%9D")
        == found("q=success+confirmed")
        == found("show=confirmed")
        > 0
    )
    assert found("q=Task+completeness") == found("show=task_completeness") > 0
    assert found("surface=nowhere") == 0
    last = visitor.get(f"{OLDER}?page=999")
    assert ("Page 39 of 39" in last.words, last.html.count('<li id="c-')) == (True, 10)
    assert visitor.get(f"{OLDER}?since=12/10/2026").status == 400

    monkeypatch.setattr(conversations, "SEARCHED_AT_ONCE", 900)
    oldest = min(verdicts, key=lambda each: each.timestamp).conversation_id
    assert found(f"q={oldest}") >= 1
    first = visitor.get(f"{OLDER}?q=nothing-has-this")
    assert "numbers 1 to 900 of 960" in first.words
    assert "numbers 901 to 960 of 960" in first.follow("Older").words


def test_a_transcript_shows_outcome_findings_rule_and_metrics(runtime, visitor):
    store_traffic(runtime, 120)
    verdict = next(
        each
        for each in VerdictStore(runtime.items).read(JUDGE)
        if each.minor and any(one.rule for one in each.findings)
    )
    page = visitor.get(f"conversations.html?q={verdict.conversation_id}").follow(f"{verdict.goal}<").words
    for expected in ("Goal failed", "Major findings", "Minor findings", "The policy says “Never report", "Resolved No"):
        assert expected in page


def test_long_tool_traffic_is_folded_unless_it_is_quoted(runtime):
    call = {"role": "assistant", "tool_calls": [{"name": "ls", "arguments": {"path": "/srv/app"}}]}
    said = [call | {"content": "Let me look."}, *[{"role": "tool", "content": "a.py"}, call] * 3]
    finding = Finding(dimension="scope", message=4, quote="path: /srv/app", summary="")
    messages = dict(enumerate(Conversation(messages=said).messages))
    runs = shown_messages(Site(runtime), messages, [Annotation("major", finding)])
    assert [[each.number for each in run] for run in runs] == [[0], [1, 2, 3], [4], [5, 6]]
    assert (runs[0][0].pieces[0].text, runs[0][0].calls) == ("Let me look.", "[calls ls]\npath: /srv/app")


def test_what_was_not_checked_is_never_shown_as_clean(runtime, visitor):
    store_traffic(runtime, 1)
    store, unchecked = VerdictStore(runtime.items), {"not_checked": ["quality_issue", "scope"]}
    store.register(store.version().model_copy(update=unchecked))
    clean = {"findings": [], "dissatisfied": False, "quality_issue": None, "confirmed": False}
    store.put(store.get(JUDGE, "made-up-0").model_copy(update=unchecked | clean), revision=2)
    assert "Quality issue – not checked" in visitor.get("/").words
    listed = visitor.get("conversations.html")
    for expected in ("Scope not checked", "Quality issue not checked", "Nothing found in what was checked"):
        assert expected in listed.words
    assert "Not checked Quality issue, Scope." in listed.follow("Fix the date").words
    write_report(runtime, Path("site"))
    assert "| not checked |" in Path("site/exports/summary.md").read_text()


def test_a_screens_misses_stand_beside_the_plain_counts(runtime, visitor):
    store_traffic(runtime, 4)
    store = VerdictStore(runtime.items)
    for number, screen in enumerate(("audited", "audited", "cleared", "cleared")):
        change = {"screen": screen, "audit_share": 0.5, "quality_issue": number == 0}
        store.put(store.get(JUDGE, f"made-up-{number}").model_copy(update=change), revision=2)
    for address in ("/", "conversations.html"):
        assert "Quality issue: it missed 1 of 2 audited, which makes the rate 50.0%" in visitor.get(address).words


def test_an_alert_is_on_the_overview_and_leads_to_its_conversations(runtime, visitor):
    store_traffic(runtime, 8)
    figures = {"is_rate": True, "baseline": 0.1, "rate": 0.3, "baseline_conversations": 900, "conversations": 300}
    place = {"slice": "surface", "value": "ide", "since": date(2026, 11, 1), "also_changed": ["A new prompt came."]}
    alert = Alert(metric="quality_issue", kind="signal", direction="rose", **figures, **place)
    store_check(runtime.items, MonitorCheck(judge_version=JUDGE, alerts=[alert]))
    page = visitor.get("/")
    assert re.search("rose from 10.0% to 30.0% .*A new prompt came.", page.words)
    assert page.follow(r"\d measures? changed").address == f"/{OLDER}?since=2026-11-01&show=quality_issue&surface=ide"


def test_the_overview_says_what_the_monitor_cannot_see(runtime, visitor):
    store_traffic(runtime, 8)
    store_check(runtime.items, MonitorCheck(judge_version=JUDGE, notes=["Half are <i>unjudged</i>."]))
    assert "Monitor. Half are <i>unjudged</i>." in visitor.get("/").words


def test_on_a_large_store_the_overview_says_that_it_is_still_counting_experiments(copied, visitor, monkeypatch):
    monkeypatch.setattr(site, "MANY_VERDICTS", 1)
    first = visitor.get("/").words
    assert ("being counted" in first, "harmful" in first) == (True, False)
    assert "1 harmful candidate" in until(lambda: "being counted" not in (now := visitor.get("/").words) and now)
    visitor.get(experiment_page("winter")).submit("decide", "act")
    assert "harmful" not in visitor.get("/").words


def test_a_background_count_that_fails_is_not_hidden():
    def fail():
        raise StorageError("the disk is full")

    count = BackgroundCount(fail)
    with pytest.raises(StorageError):
        until(count.latest)


def test_a_short_static_list_says_so_and_keeps_what_pages_link_to(copied, runtime, monkeypatch):
    monkeypatch.setattr(conversations, "MOST_LISTED", 2)
    write_report(runtime, copied)
    assert "lists the newest 2 of 25" in words_of((copied / "conversations.html").read_text())
    transcripts = "".join(path.read_text() for path in copied.glob("data/transcripts-*"))
    assert all(f"{ANGRY}, says person-{number}-x" in transcripts for number in range(0, 24, 2))


def test_two_conditional_steps_stand_side_by_side_unless_one_reads_the_other():
    steps = [
        {"id": "sort", "recipe": "r"},
        {"id": "urgent", "recipe": "r", "when": "steps.sort.high"},
        {"id": "calm", "recipe": "r", "when": "!steps.sort.high"},
        {"id": "later", "recipe": "r", "when": "steps.calm.again"},
    ]
    workflow = Workflow(inputs=[], outputs=[], steps=steps, returns={}, pins={})
    levels = flow.levels(workflow, Trial.model_construct(results=[]))
    assert [[node.step.id for node in level] for level in levels] == [["sort"], ["urgent", "calm"], ["later"]]


def test_a_diff_marks_the_words_that_changed():
    found = list(diffs.edits("Refunds take 5 to 7 business days.", "Refunds take 90 days."))
    assert [edit for edit in found if edit[0] != "same"] == [("removed", "5 to 7 business"), ("added", "90")]


@given(st.text("ab .", max_size=30), st.text("ab .", max_size=30))
def test_a_diff_of_one_line_loses_nothing(before, after):
    if before != after:
        found = list(diffs.edits(before, after))
        assert "".join(text for kind, text in found if kind != "added") == before
        assert "".join(text for kind, text in found if kind != "removed") == after


def test_small_figures_are_not_shown_as_zero_or_with_a_false_sign():
    assert [dollars(each) for each in (0, 0.00002, 0.0042, 12.5)] == ["$0.00", "under $0.0001", "$0.0042", "$12.50"]
    assert [minus(points(each)) for each in (-0.0001, 0.0001, -0.08)] == ["0.0", "0.0", "−8.0"]
