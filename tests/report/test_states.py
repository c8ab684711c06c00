"""What the report and the terminal show once things have gone wrong, and people have acted."""

import re
from pathlib import Path

import pytest

from assay.report import conversations
from assay.report.addresses import experiment_page, item_page
from tests.support import factory, insights
from tests.support.experiments import FILE, ONE_CANDIDATE, rows, started, store_rows, store_verdicts
from tests.support.pages import words_of
from tests.support.report import HOSTILE, store_traffic
from tests.support.standin import Say


def words(page):
    return words_of(Path("assay-report", page).read_text())


def test_decisions_of_people_show_on_items_and_clear_the_overview(assay, copied):
    assay("review", "dismiss", "support/weak", "--by", "ann", "--reason", "Not needed.")
    assay("review", "dismiss", "support/triage", "--reason", "The live one is better.")
    assay("review", "approve", "support/flow", "--by", "bo", "--reason", "Checked by hand.")
    assay("registry", "rollback", "support/triage")
    attention = assay("report", "--json").json["attention"]
    assert ("1 workflow to retest" in attention, any("in review" in each for each in attention)) == (True, False)
    assert "Dismissed by ann. Not needed." in words(item_page("support/weak"))
    assert "approved by bo: Checked by hand." in words(item_page("support/flow"))
    assert "tested with other versions of support/triage" in words(item_page("support/flow"))
    assert "Version 2 Rolled back" in words(item_page("support/triage"))


def test_failed_cases_and_unscored_items_give_their_cause(assay, model):
    factory.play_factory(model)
    model.on(factory.asks("execute", about="charged twice"), "Just prose.")
    model.on(
        factory.asks("execute", about="site is down"), {"summary": [{"items": ["Down", 0]}, []], "priority": "low"}
    )
    model.on(factory.asks("generate", about="Ticket lost"), Say(stop="refusal"))
    lost = [factory.spec(f"lost-{number}") for number in range(6)]
    assay("factory", "run", factory.write_catalog(factory.spec(cases=factory.CASES), *lost), "--repairs", 0)
    assay("report")
    for expected in (
        "Just prose. Reply failed the reply is not JSON",
        "breaks the output schema",
        "summary items Down 0 [] priority low",
    ):
        assert expected in words(item_page("support/triage"))
    assert "Why it could not be scored Generate: no usable reply" in words(item_page("support/lost-0"))
    assert re.search("6 items could not be scored.* and 2 more", words("index.html"))


def test_a_broken_split_a_withheld_result_and_a_decision_are_shown(assay, runtime):
    store_verdicts(runtime, "control", 200)
    store_verdicts(runtime, "verify", 200)
    store_verdicts(runtime, "act", 5)
    Path("winter.yaml").write_text(FILE)
    assay("experiment", "create", "winter.yaml")
    assay("experiment", "start", "winter")
    assay("experiment", "decide", "winter", "act", "reject", "--reason", "It loses users.")
    assay("experiment", "pause", "winter", "--candidate", "verify")
    assert assay("report", "--json").json["attention"] == ["1 experiment with a broken split"]
    for expected in ("act has 5 users against 200", "Withheld: under 30 users", "Decided: reject", "It loses users."):
        assert expected in words(experiment_page("winter"))


def test_a_number_and_a_gain_that_is_held_back_are_shown(runtime, visitor):
    started(runtime, ONE_CANDIDATE + "guardrails: [{name: cost_usd, better: lower, tolerable_harm: 100%}]")
    control, verify = (rows(name, 160, each=1, quality_issue=0.6, dissatisfied=0) for name in ("control", "verify"))
    table = control + verify + [row | {"quality_issue": 0} for row in verify]
    store_rows(runtime, [row | {"metrics": {"cost_usd": (at % 2 + 1) / 100}} for at, row in enumerate(table)])
    page = visitor.get(experiment_page("winter")).words
    assert "Cost (USD) guardrail Inconclusive 0.0150 mean of 160 0.0150 mean of 320" in page
    for expected in ("KEEP COLLECTING Held back", "verify: held back", "Quality issue Held back", "measured again"):
        assert expected in page
    assert "Better" not in page
    assert "1 candidate held back" in visitor.get("index.html").words


def test_the_overview_draws_trends_and_names_a_candidate_that_is_ready(assay, runtime, monkeypatch):
    monkeypatch.setattr(conversations, "MOST_LISTED", 10)
    store_traffic(runtime, 3000)
    Path("winter.yaml").write_text(FILE)
    assay("experiment", "create", "winter.yaml")
    assay("experiment", "start", "winter")
    attention = assay("report", "--json").json["attention"]
    assert attention == [
        "1 harmful candidate",
        "15 of 3,000 conversations unjudged",
        "1 candidate ready for a decision",
    ]
    assert Path("assay-report/index.html").read_text().count("<svg") == 2


def test_more_cohorts_than_are_drawn_are_announced(assay, model):
    cohorts = [{f"trial-{each}": f"variant-{number}" for each in range(6)} for number in range(7)]
    log = [insights.conversation(f"c{n}", f"u{n}", large=True, assignments=each) for n, each in enumerate(cohorts)]
    insights.play_judge(model)
    insights.land(assay, log)
    assay("report")
    assert words("trends/dissatisfied.html").count("assay report --full") == 6
    assay("report", "--full")
    assert "assay report --full" not in words("trends/dissatisfied.html")


def test_a_second_diagnosis_and_an_incomplete_revalidation_are_shown(assay, model, copied):
    insights.play_insights(model)
    model.on(insights.asks("outcome"), Say(stop="refusal"))
    model.on(insights.replays, "A turn that the judge has not seen.")
    assay("diagnose")
    assert assay("revalidate", "--effort", "high", "--samples", 1).status == 3
    assert "A revalidation is incomplete" in assay("report", "--json").json["attention"]
    assert "Last time: 13 of 25 users (52%)." in words("diagnosis.html")
    assert words("revalidation.html").count("Incomplete") == 1
    assert "<error" in (copied / "exports/revalidation.xml").read_text()


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["registry", "list"], r"support/triage +recipe +2 +86.5 +3"),
        (["registry", "show", "support/triage", "--cases"], r"Case 3 \(typical\): 85"),
        (["review", "list"], r"support/weak +review +4 +55"),
        (["review", "show", "support/weak"], r"\\u001b\[2J"),
        (["experiment", "list"], r"winter +running +2,424"),
        (["conversations", "verdicts", "--flagged"], r"\\u001b\[2J"),
        (["conversations", "show", HOSTILE], r">> dissatisfaction"),
        (["diagnose"], r"Task left incomplete +13 of 25 users \(52%\) +13 +26 +13 of 25"),
        (["revalidate", "--case", HOSTILE], r"without i-\w+\n +passed"),
        (["revalidate", "--recipes", "--dry-run"], r"About 24 model calls"),
        (["calibrate", "--leniency", "--dry-run"], r"About \d+ model calls"),
        (["factory", "run", "--only", "support/ticket-triage", "--dry-run"], r"about 13 model calls"),
        (["pack", "list"], r"support +0 of"),
    ],
)
def test_the_terminal_shows_results_without_control_codes(assay, model, copied, command, expected):
    ran = assay(*command)
    assert (ran.status, "\x1b" in ran.out + ran.err) == (0, False)
    assert re.search(expected, ran.out), ran.out
