"""A team's own metrics: direction, numbers, guardrails and history."""

import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from assay import InputError, compare
from assay.experiments.report.build import build_report
from assay.experiments.stats.analysis import Analysis
from assay.experiments.stats.cohorts import Cohorts
from assay.files.numbers import NumberReader
from assay.files.tables import Table
from assay.services import experiments
from benchmarks import candidates
from benchmarks.traffic import ArrayOutcomes
from tests.support.experiments import ONE_CANDIDATE, rows, started, store_rows

OWN = """
metrics: [{name: resolved, better: higher, rate: 60%, effect_of_interest: 30%}]
guardrails:
  - outcome
  - {name: latency_ms, better: lower, tolerable_harm: 400 units, mean: 800, standard_deviation: 400}
"""


def numbers(variant, users, mean, each=4):
    chance = random.Random(variant)
    return [row | {"cost": mean * chance.lognormvariate(-0.5, 1)} for row in rows(variant, users, each)]


def test_a_rise_is_better_where_higher_is_better():
    table = rows("control", 200, resolved=0.6) + rows("new", 200, resolved=0.8)
    assert compare(table, metrics=["resolved"]).comparisons[0].conclusion == "worse"
    for metrics in (["resolved"], None):
        [turned] = compare(table, metrics=metrics, higher_is_better=["Resolved"]).comparisons
        assert (turned.conclusion, turned.kind, turned.difference > 0) == ("better", "rate", True)
    with pytest.raises(InputError, match="no column 'resolvd'"):
        compare(table, higher_is_better=["resolvd"])


def test_a_number_is_compared_by_user_with_its_largest_values_capped():
    table = numbers("control", 300, 10) + numbers("new", 300, 6)
    table[-1]["cost"] = 1e9
    [found] = compare(table, metrics=["cost"]).comparisons
    assert (found.kind, found.conclusion) == ("number", "better")
    assert 0.005 < np.mean([row["cost"] > found.cap for row in table]) <= 0.01
    fits = [
        sm.OLS([min(row["cost"], found.cap) for row in cohort], np.ones(1200)).fit(
            cov_type="cluster", cov_kwds={"groups": np.arange(1200) // 4}
        )
        for cohort in (table[:1200], table[1200:])
    ]
    assert found.difference == pytest.approx(fits[1].params[0] - fits[0].params[0], rel=1e-9)
    assert found.standard_error == pytest.approx(np.hypot(fits[0].bse[0], fits[1].bse[0]), rel=1e-9)


def test_a_cost_that_is_rarely_paid_is_not_capped_away():
    table = [row | {"refund": 0} for name in ("control", "new") for row in rows(name, 2000, 1)]
    for row in table[-30:]:
        row["refund"] = 500
    assert compare(table, metrics=["refund"]).comparisons[0].conclusion == "worse"


def test_harm_that_hides_beyond_the_cap_is_warned_of():
    table = numbers("control", 3000, 10, 1) + numbers("new", 3000, 8, 1)
    for row in table[-25:]:
        row["cost"] = 5000
    results = compare(table, metrics=["cost"])
    assert results.comparisons[0].conclusion != "worse"
    assert [each.code for each in results.warnings] == ["heavy_tail"]


def test_a_withheld_number_has_no_limits_in_json(assay):
    Path("t.csv").write_text("user_id,variant,cost\na,control,2.5\nb,new,4\n")
    [found] = assay("compare", "t.csv", "--metric", "cost", "--json").json["comparisons"]
    assert (found["interval"], found["difference"]) == ([None, None], 1.5)
    assert "2.50 (mean of 1)" in assay("compare", "t.csv", "--metric", "cost").out


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", " 2 ", "1e3", "-0.25", "yes", "", "1,234.5", "1,234"], [1.5, 2, 1000, -0.25, 1, None, 1234.5, 1234]),
        (["1,234", "1,5", "1.234,5", "1 234,5", "1.000"], [1.234, 1.5, 1234.5, 1234.5, 1000]),
        (["1.234", 7, 0.5], [1.234, 7, 0.5]),
        (["1,234"], "could mark decimals or thousands"),
        (["1.5", "1,5"], "another decimal mark"),
        (["12 ms"], "write a plain number"),
        (["inf"], "write a plain number"),
        ([1e200], "write a plain number"),
    ],
)
def test_numbers_are_read_however_they_are_spelt_unless_that_takes_a_guess(cells, expected):
    reader = NumberReader(Table("t", enumerate({"n": cell} for cell in cells)), "n")
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            [reader.read(cell, 1) for cell in cells]
    else:
        assert [reader.read(cell, 1) for cell in cells] == expected


def as_rows(cohorts, names):
    return [
        {"user_id": f"{variant}{each['user'][at]}", "variant": variant, "timestamp": 1e9 + each["time"][at] * 86_400}
        | {name: each[name][at] for name in (*names, "ambiguous", "discarded")}
        | {"status": "pending" if each["pending"][at] else "judged"}
        for variant, each in cohorts.items()
        for at in range(len(each["user"]))
    ]


def figures(results):
    tests = [*results.comparisons, *(each for test in results.stress_tests for each in test.comparisons)]
    return [number for each in tests for number in (each.difference, *each.interval, each.variance_saved or 0)]


@pytest.mark.parametrize("metric", [candidates.ISSUE, candidates.COST], ids=["rate", "number"])
def test_the_simulation_adjusts_for_history_as_compare_does(metric):
    chance = np.random.default_rng(3)
    drawn = {name: candidates.with_history(chance, 120, 20) for name in ("control", "new")}
    during = {name: rows for name, (rows, _) in drawn.items()}
    earlier = {name: before.where(np.isin(before["user"], rows["user"])) for name, (rows, before) in drawn.items()}
    simulated = Analysis(Cohorts(ArrayOutcomes(during, [metric], 30, earlier), "control", ["new"]), [metric]).results()
    results = compare(as_rows(during, [metric.name]), metrics=[metric.name], before=as_rows(earlier, [metric.name]))
    assert figures(results) == pytest.approx(figures(simulated))
    assert results.comparisons[0].variance_saved > 0.3


@pytest.mark.parametrize("trick", [candidates.users_quit, candidates.ambiguous, candidates.hide_as("pending")])
def test_the_simulation_runs_the_stress_tests_as_compare_does(trick):
    chance, metrics = np.random.default_rng(3), [candidates.OTHER, candidates.ISSUE]
    both = {"control": candidates.cohort(chance, 150, 0.25, 0.25)}
    both["new"] = trick(chance, candidates.cohort(chance, 150, 0.25, 0.25))
    simulated = Analysis(Cohorts(ArrayOutcomes(both, metrics, 30), "control", ["new"]), metrics).results()
    shuffled = random.Random(0).sample(table := as_rows(both, [each.name for each in metrics]), len(table))
    assert simulated.stress_tests
    assert figures(compare(shuffled)) == pytest.approx(figures(simulated))


def test_new_users_count_and_a_history_that_is_not_one_is_called_out():
    table = rows("control", 200, bad=0.4) + rows("new", 200, bad=0.2)
    plain = compare(table).comparisons[0]
    strangers = compare(table, before=rows("other", 50, bad=0.3))
    assert (strangers.comparisons[0], [each.code for each in strangers.warnings]) == (plain, ["history"])
    some = compare(table, before=table[:80] + table[800:880]).comparisons[0]
    assert (some.counts, some.rate) == (plain.counts, plain.rate)
    itself = compare(table, before=table)
    assert [each.code for each in itself.warnings] == ["history"]
    assert itself.comparisons[0].interval[0] <= plain.interval[0]
    with pytest.raises(InputError, match="later than the experiment's first row"):
        compare([row | {"timestamp": "2026-12-01"} for row in table], before=[table[0] | {"timestamp": "2026-12-02"}])


def own_rows(variant, resolved, latency):
    chance = random.Random(variant)
    return [
        row
        | {"outcome": "achieved" if row["achieved"] else "failed"}
        | {"metrics": {"resolved": bool(row["resolved"]), "latency_ms": chance.gammavariate(4, latency / 4)}}
        for row in rows(variant, 150, resolved=resolved, achieved=0.7)
    ]


@pytest.mark.parametrize(("latency", "action"), [(1020, "ship"), (1600, "revise")])
def test_an_experiment_decides_on_its_own_metrics_and_guardrails(assay, runtime, latency, action):
    started(runtime, ONE_CANDIDATE + OWN)
    store_rows(runtime, own_rows("control", 0.6, 800) + own_rows("verify", 0.8, latency))
    report = build_report(runtime, "winter")
    assert [(each.metric, each.kind, each.guardrail, each.conclusion) for each in report.comparisons] == [
        ("resolved", "rate", False, "better"),
        ("outcome", "rate", True, "inconclusive"),
        ("latency_ms", "number", True, "worse"),
    ]
    assert (report.recommendations[0].action, report.recommendations[0].harmful) == (action, action != "ship")
    assert "resolved rose from" in assay("experiment", "report", "winter").out


def test_a_better_guardrail_is_no_reason_to_ship(runtime):
    started(runtime, ONE_CANDIDATE + OWN)
    store_rows(runtime, own_rows("control", 0.6, 800) + own_rows("verify", 0.6, 300))
    assert build_report(runtime, "winter").recommendations[0].action == "revise"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("metrics: [verificaton]", "did you mean verification"),
        ("metrics: [resolved]", "say which way is good"),
        ("metrics: [{name: cost, better: lower}]", "a change in points needs a rate"),
        ("guardrails: [{name: cost, better: lower, tolerable_harm: 2 units}]", "give its usual `mean`"),
        ("guardrails: [{name: outcome, tolerable_harm: 2 units}]", "outcome is a rate"),
        ("guardrails: [dissatisfied]", "named twice"),
        ("metrics: [outcome]", "too high to rise by 60%"),
    ],
)
def test_a_metric_that_cannot_be_planned_is_explained(runtime, text, message):
    with pytest.raises(InputError, match=message):
        started(runtime, ONE_CANDIDATE + text)


def test_a_wider_spread_needs_more_users(runtime):
    def users(deviation):
        Path("e.yaml").write_text(
            ONE_CANDIDATE + "metrics: [{name: cost, better: lower, effect_of_interest: 10%, tolerable_harm: 10%, "
            f"mean: 2, standard_deviation: {deviation}}}]"
        )
        return experiments.create_experiment(runtime, Path("e.yaml")).experiment.plan.users

    assert users(4) / users(2) == pytest.approx(4, rel=0.05)


def test_an_experiment_uses_only_history_from_before_it_touched_anyone(runtime):
    started(runtime, ONE_CANDIDATE)
    chance, start = random.Random(1), datetime(2020, 1, 1, tzinfo=UTC)
    users = [(name, f"{name}{n}", chance.choice((0.05, 0.8))) for name in ("control", "verify") for n in range(50)]

    def store(day, *, assigned):
        table = [
            {"user_id": user, "variant": name if assigned else None, "quality_issue": chance.random() < rate}
            | {"timestamp": start + timedelta(days=day, seconds=number)}
            for name, user, rate in users
            for number in range(4)
        ]
        store_rows(runtime, table, prefix=str(day))
        return build_report(runtime, "winter").comparisons[1]

    plain = store(0, assigned=True)
    assert store(1, assigned=False) == store(-40, assigned=False) == plain
    adjusted = store(-3, assigned=False)
    assert (plain.variance_saved, adjusted.counts) == (None, plain.counts)
    assert adjusted.variance_saved > 0.4
