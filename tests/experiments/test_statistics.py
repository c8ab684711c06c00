import random

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats
from statsmodels.stats.proportion import confint_proportions_2indep

import assay
from assay.experiments.judge_errors import JudgeErrors, Stratum
from assay.experiments.stats.comparison import to_comparison
from assay.experiments.stats.correction import correct
from assay.experiments.stats.means import Contrast, Mean
from assay.experiments.stats.metrics import Metric, Sums
from assay.experiments.stats.sequential import boundary
from assay.intervals import difference, wilson
from benchmarks import simulation
from tests.support.experiments import rows


def uneven_rows(variant, users):
    chance = random.Random(variant)
    return [
        {"user_id": f"{variant}{user}", "variant": variant, "bad": int(chance.random() < rate)}
        for user in range(users)
        for rate in [chance.betavariate(1.5, 4.5)]
        for _ in range(1 + int(chance.lognormvariate(1.5, 1)))
    ]


def test_standard_errors_agree_with_statsmodels():
    cohorts = [uneven_rows("control", 80), uneven_rows("new", 55)]
    fits = [
        sm.OLS([row["bad"] for row in cohort], np.ones(len(cohort))).fit(
            cov_type="cluster",
            cov_kwds={"groups": np.unique([row["user_id"] for row in cohort], return_inverse=True)[1]},
        )
        for cohort in cohorts
    ]
    [comparison] = assay.compare(cohorts[0] + cohorts[1]).comparisons
    assert comparison.difference == pytest.approx(fits[1].params[0] - fits[0].params[0], rel=1e-9)
    assert comparison.standard_error == pytest.approx(np.hypot(fits[0].bse[0], fits[1].bse[0]), rel=1e-9)


def test_the_difference_of_two_wilson_intervals_is_newcombes():
    z = stats.norm.ppf(0.975)
    ours = difference(wilson(3 / 70, 70, z), wilson(12 / 90, 90, z))
    assert ours.interval == pytest.approx(confint_proportions_2indep(3, 70, 12, 90, method="newcomb"))


@pytest.mark.parametrize("progress", [0.05, 1, 20])
def test_at_the_boundary_the_mixed_likelihood_ratio_is_one_over_alpha(progress):
    z, detectable = boundary(progress, 0.05, 0.05), np.sqrt(2 * np.log(40))
    effects = np.linspace(-80, 80, 200_001)
    prior = sum(
        share * stats.norm.pdf(effects, *at)
        for share, *at in [(0.45, detectable, 1.5), (0.45, -detectable, 1.5), (0.1, 0, 10)]
    )
    ratio = np.exp(effects * np.sqrt(progress) * z - effects**2 * progress / 2)
    assert integrate.trapezoid(prior * ratio, effects) == pytest.approx(20, rel=1e-3)


users = st.lists(st.integers(1, 50).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n))), min_size=1, max_size=6)


@given(users, users, st.integers(1, 60), st.sampled_from([None, 1, 300, 10**9]))
def test_intervals_hold_their_estimate_and_agree_with_the_conclusion(control, candidate, copies, planned):
    rates = [Mean.of(Sums(n, copies, y * copies, y * y * copies) for n, y in each) for each in (control, candidate)]
    comparison = to_comparison("new", Metric("bad"), Contrast(*rates, planned), 0.05)
    low, high = comparison.interval
    assert -1 - 1e-9 <= low <= comparison.difference <= high <= 1 + 1e-9
    assert comparison.conclusion == ("better" if high < 0 else "worse" if low > 0 else "inconclusive")
    if comparison.relative_interval:
        least, most = comparison.relative_interval
        assert -1 - 1e-9 <= least <= comparison.relative <= most
        assert (least > 0, most < 0) == (low > 0, high < 0)


def test_the_simulation_sees_what_compare_reports():
    chance, table, rates = np.random.default_rng(1), [], []
    for variant in ("control", "new"):
        conversations = simulation.activity(chance, 60)
        flagged = simulation.events(chance, conversations, 0.25)
        rates.append(simulation.daily(conversations, flagged)[-1])
        for user, (n, y) in enumerate(zip(conversations.sum(0), flagged.sum(0), strict=True)):
            table += [{"user_id": f"{variant}{user}", "variant": variant, "bad": at < y} for at in range(n)]
    [comparison] = assay.compare(table, planned_users=60).comparisons
    assert comparison.interval == pytest.approx(Contrast(*rates, 60).change(0.05).interval)


@pytest.mark.parametrize("scenario", simulation.SCENARIOS, ids=lambda scenario: scenario[0])
def test_a_quick_simulation_is_consistent_with_the_required_frequency(scenario):
    _, run, low, high, share = scenario
    runs = max(round(80 * share), 8)
    count = round(simulation.frequency(run, runs) * runs)
    assert stats.binom.ppf(0.005, runs, low) <= count <= stats.binom.ppf(0.995, runs, high)


def comparison_of(control, rate):
    return assay.compare(rows("control", 1500, bad=control) + rows("new", 1500, bad=rate)).comparisons[0]


def errors(*strata):
    return JudgeErrors(judge_version="j", metric="bad", strata=list(strata))


def test_correction_recovers_the_true_rates_from_a_stratified_sample():
    """Sensitivity 80% and false alarms 10% turn 25% and 10% into 27.5% and 17%."""
    flagged = Stratum(weight=1, true_positive=200, false_positive=75)
    clear = Stratum(weight=5, false_negative=10, true_negative=135)
    seen = comparison_of(0.275, 0.17)
    corrected = correct(seen, errors(flagged, clear))
    assert corrected.labels == 420
    assert corrected.rate == pytest.approx((seen.rate - 0.1) / 0.7)
    assert corrected.difference == pytest.approx(seen.difference / 0.7)
    assert corrected.rate_interval[0] < 0.10 < corrected.rate_interval[1] < 0.25
    assert corrected.interval[0] < seen.interval[0] / 0.7 < seen.interval[1] / 0.7 < corrected.interval[1] < 0


@pytest.mark.parametrize(
    "counts", [(5, 5, 5, 5), (2, 1, 1, 2), (0, 0, 3, 40), (0, 9, 9, 0), (0, 0, 0, 0), (9, 0, 9, 0)]
)
def test_labels_that_do_not_show_a_useful_judge_correct_nothing(counts):
    names = ("true_positive", "false_positive", "false_negative", "true_negative")
    labels = errors(Stratum(weight=1, **dict(zip(names, counts, strict=True))))
    assert correct(comparison_of(0.3, 0.2), labels) == "weak_judge"


@pytest.mark.parametrize("rates", [(0.45, 0.1), (0.1, 0.45), (0.45, 0.9)])
def test_rates_that_the_labelled_judge_could_not_give_are_not_corrected(rates):
    """Kappa is 0.42: the judge flags 29% of good conversations, and 71% of bad ones."""
    labels = errors(Stratum(weight=1, true_positive=142, false_negative=58, false_positive=58, true_negative=142))
    assert correct(comparison_of(*rates), labels) == "labels_do_not_fit"
    fitting = correct(comparison_of(0.6, 0.4), labels)
    assert fitting.difference == pytest.approx(fitting.rate - fitting.control_rate)
