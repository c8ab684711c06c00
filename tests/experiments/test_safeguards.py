"""Candidates that are better for nobody do not ship, through stored verdicts and the real queries."""

import random
import sys
from datetime import UTC, datetime, timedelta

import pytest

from assay import InputError
from assay.experiments.judge_errors import JudgeErrors, Stratum, save_judge_errors
from assay.experiments.report.build import build_report
from assay.services import experiments
from assay.services.experiment_notices import refresh
from assay.services.people import local_owner
from tests.support.experiments import JUDGE, ONE_CANDIDATE, rows, started, store_rows

CLEAN = {"quality_issue": 0, "dissatisfied": 0}
LATER = datetime(2020, 2, 1, tzinfo=UTC)


def cohort(name, issues=0.4, dissatisfied=0.2):
    return rows(name, 160, quality_issue=issues, dissatisfied=dissatisfied)


def follow_ups(table):
    return table + [row | CLEAN | {"timestamp": LATER + timedelta(seconds=at)} for at, row in enumerate(table)]


def hide(**fields):
    return lambda table: [
        row | CLEAN | fields if row["quality_issue"] and at % 3 else row for at, row in enumerate(table)
    ]


def report_on(runtime, control, candidate, text=ONE_CANDIDATE):
    started(runtime, text)
    store_rows(runtime, control + candidate)
    return build_report(runtime, "winter")


@pytest.mark.parametrize(
    ("trick", "code"),
    [
        (follow_ups, "usage"),
        (hide(status="pending"), "missing_outcomes"),
        (hide(status="unjudged"), "missing_outcomes"),
        (hide(ambiguous=True), "missing_outcomes"),
        (hide(discarded=1), "missing_outcomes"),
    ],
)
def test_a_gain_that_an_imbalance_made_is_held_back_with_its_warning_everywhere(assay, runtime, trick, code):
    report = report_on(runtime, cohort("control"), trick(cohort("verify")))
    [advice], [warning] = report.recommendations, [each.message for each in report.warnings if each.code == code]
    assert report.comparisons[1].conclusion == "held_back"
    assert (advice.action, advice.held_back, warning in advice.warnings) == ("keep_collecting", True, True)
    assert "cannot ship yet" in advice.evidence
    notices = {}
    refresh(runtime, notices.__setitem__)
    assert warning in notices["winter: verify cannot ship yet"]
    if code == "usage":
        figures, _, advised = assay("experiment", "report", "winter").out.partition("Recommended:")
        assert ("held back" in figures, warning in advised) == (True, True)
        with pytest.raises(InputError, match="give a reason"):
            experiments.decide_experiment(runtime, "winter", "verify", "ship")
        decided = experiments.decide_experiment(runtime, "winter", "verify", "ship", reason="They are wanted.")
        assert warning in decided.experiment.audit[-1].recommendation.warnings


def test_two_imbalances_do_not_vouch_for_each_other(runtime):
    table = cohort("verify")
    report = report_on(runtime, cohort("control"), hide(status="pending")(table) + follow_ups(table)[len(table) :])
    alone = [each for each in report.stress_tests if each.assumption == "first_conversation" or not each.first_only]
    assert [each.comparisons[1].conclusion for each in alone] == ["better"] * 3
    assert (report.recommendations[0].action, report.recommendations[0].held_back) == ("keep_collecting", True)


def test_good_outcomes_that_control_is_missing_make_no_gain_either(runtime):
    control = [
        row if row["quality_issue"] or at % 4 == 0 else row | {"status": "pending"}
        for at, row in enumerate(cohort("control"))
    ]
    report = report_on(runtime, control, cohort("verify"))
    assert (report.comparisons[1].conclusion, report.recommendations[0].action) == ("held_back", "keep_collecting")


def test_a_real_gain_ships_despite_more_usage_and_its_notice_carries_the_warning(runtime):
    report = report_on(runtime, cohort("control"), follow_ups(cohort("verify", issues=0.05)))
    assert report.recommendations[0].action == "ship"
    assert "holds in each user's first conversation" in report.recommendations[0].evidence
    notices = {}
    refresh(runtime, notices.__setitem__)
    assert "Warning: Users have 8.00 conversations each" in notices["winter has concluded"]


def test_where_the_first_conversation_is_unknown_more_usage_cannot_ship(runtime):
    tied = [row | {"timestamp": LATER} for row in follow_ups(cohort("verify"))]
    advice = report_on(runtime, cohort("control"), tied).recommendations[0]
    assert (advice.action, "do not tell which came first" in advice.evidence) == ("keep_collecting", True)


@pytest.mark.parametrize(("share", "action"), [(10, "ship"), (3, "keep_collecting")])
def test_a_real_gain_survives_missing_outcomes_unless_they_could_hide_intolerable_harm(runtime, share, action):
    table = [row if at % share else row | {"status": "pending"} for at, row in enumerate(cohort("verify", issues=0.02))]
    report = report_on(runtime, cohort("control", issues=0.7), table)
    assert ([each.code for each in report.warnings], report.recommendations[0].action) == (["missing_outcomes"], action)


@pytest.mark.parametrize("harm", ["20 points", "60%"])
def test_no_events_in_a_large_sample_rules_out_harm(runtime, harm):
    text = ONE_CANDIDATE.replace("20 points", harm)
    report = report_on(runtime, cohort("control", 0.4, 0), cohort("verify", 0.2, 0), text)
    assert 0 < report.comparisons[0].interval[1] < 0.07
    assert report.recommendations[0].action == "ship"


def test_what_a_screen_misses_is_counted_back_in(runtime):
    chance = random.Random(2)

    def screened(table, noticed):
        for row in table:
            if row["quality_issue"] and chance.random() < noticed:
                yield row | {"screen": "passed_on"}
            elif chance.random() < 0.25:
                yield row | {"screen": "audited", "audit_share": 0.25}
            else:
                yield row | CLEAN | {"screen": "cleared", "audit_share": 0.25}

    control, candidate = (list(screened(cohort(name, 0.4, 0), n)) for name, n in (("control", 1), ("verify", 0.3)))
    report = report_on(runtime, control, candidate)
    found = report.comparisons[1]
    assert (found.rate, found.conclusion) == (pytest.approx(0.4, abs=0.08), "inconclusive")
    strata = [Stratum(weight=1, true_positive=80, false_positive=20, false_negative=15, true_negative=285)]
    save_judge_errors(runtime.items, JudgeErrors(judge_version=JUDGE, metric="quality_issue", strata=strata))
    assert build_report(runtime, "winter").corrected == []
    assert [each.screen.missed > 0 for each in report.cohorts] == [False, True]


def test_a_stale_page_decides_nothing(runtime):
    started(runtime, ONE_CANDIDATE)
    experiments.pause_experiment(runtime.acting_as(local_owner("one")), "winter", seen=2)
    with pytest.raises(InputError, match="has changed since"):
        experiments.start_experiment(runtime.acting_as(local_owner("another")), "winter", seen=2)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"user_id": None}, "name no user in verify"),
        ({"variant": "control"}, "appeared in more than one cohort"),
        ({"metrics": {"resolved": 5}}, "takes resolved for a rate"),
    ],
)
def test_a_gain_that_faulty_logs_made_is_held_back(runtime, fault, words):
    text = ONE_CANDIDATE + "metrics: [{name: resolved, better: higher, rate: 60%, effect_of_interest: 30%}]"
    control, candidate = (
        [row | {"metrics": {"resolved": not row["quality_issue"]}} for row in cohort(name)]
        for name in ("control", "verify")
    )
    faulty = [
        row | fault if row["quality_issue"] and at < (260 if "variant" in fault else 500) else row
        for at, row in enumerate(candidate)
    ]
    report = report_on(runtime, control, faulty, text)
    [advice] = report.recommendations
    assert (advice.action, advice.held_back, words in advice.evidence) == ("keep_collecting", True, True)
    assert any(words in each for each in advice.warnings)


def test_the_largest_number_breaks_no_report(assay, runtime):
    text = ONE_CANDIDATE + "guardrails: [{name: cost, better: lower, tolerable_harm: 10%}]"
    control, candidate = (
        [row | {"metrics": {"cost": 1 + at % 7}} for at, row in enumerate(rows(name, 40, **CLEAN))]
        for name in ("control", "verify")
    )
    for row in candidate[:8]:
        row["metrics"]["cost"] = sys.float_info.max
    assert report_on(runtime, control, candidate, text).recommendations[0].action == "keep_collecting"
    assert assay("experiment", "report", "winter").status == 0
