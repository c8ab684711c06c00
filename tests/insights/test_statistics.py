import pytest

from assay.evaluation.paired import paired, tails
from assay.experiments.judge_errors import Stratum
from assay.insights.calibration.agreement import agreement
from benchmarks.revalidation import alarms


@pytest.mark.parametrize(
    ("t", "freedom"), [(12.706, 1), (4.303, 2), (3.182, 3), (2.228, 10), (2.045, 29), (1.984, 100)]
)
def test_students_t_matches_the_tables(t, freedom):
    assert tails(t, freedom) == pytest.approx(0.05, abs=1e-4)


@pytest.mark.parametrize("cases_each", [1, 20])
def test_unanimous_users_convince_when_a_sign_test_would(cases_each):
    def conclusion(users):
        return paired([(str(user), 0, 1) for user in range(users)] * cases_each).conclusion

    assert [conclusion(users) for users in (0, 1, 5, 6)] == ["inconclusive"] * 3 + ["worse"]


def test_no_difference_at_all_still_has_an_interval():
    low, high = paired((str(user), 0, 0) for user in range(20)).interval
    assert low < -0.1 and high > 0.1


@pytest.mark.parametrize("options", [{}, {"tests": 4}, {"spread": 1, "cases": 6}])
def test_false_alarms_stay_within_five_percent_and_the_noise_of_this_simulation(options):
    assert alarms(20, rounds=400, **options) <= 0.07


def test_real_harm_is_found():
    assert alarms(100, harm=0.2, rounds=50) > 0.9


@pytest.mark.parametrize("cell", ["true_positive", "false_positive", "false_negative", "true_negative"])
def test_a_judge_that_gave_one_answer_to_every_label_gets_no_certainty(cell):
    found = agreement([Stratum(weight=1, **{cell: 1}), Stratum(weight=2, **{cell: 1})])
    intervals = [found.precision_interval, found.recall_interval, found.kappa_interval, found.accuracy_interval]
    assert all(high - low > 0.3 for low, high in filter(None, intervals))


def test_misses_that_the_sample_did_not_meet_still_widen_recall():
    found = agreement([Stratum(weight=1, true_positive=50), Stratum(weight=40, true_negative=50)])
    assert (found.recall, found.recall_interval[0] < 0.5) == (1, True)
