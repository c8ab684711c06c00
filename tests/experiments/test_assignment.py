import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import assay
from assay.core.assignment import bucket_ranges, hash_point

HALVES = {"control": 0.5, "new": 0.5}


# Worked out with 32-bit FNV-1a in JavaScript, over `charCodeAt`, as GrowthBook's specification describes version 2.
@pytest.mark.parametrize(
    ("seed", "user", "point"),
    [
        ["winter", "user-7", 0.6522],
        ["", "0", 0.7733],
        ["winter", "zoë", 0.7997],
        ["冬", "利用者", 0.5842],
        ["winter", "u🙂", 0.4984],
    ],
)
def test_the_hash_is_growthbooks_version_2(seed, user, point):
    assert hash_point(seed, user) == point


def test_coverage_shortens_each_range_from_its_end():
    assert bucket_ranges([0.25, 0.75], 0.5) == [(0, 0.125), (0.25, 0.625)]
    assert bucket_ranges([0.25, 0.75], 7) == [(0, 0.25), (0.25, 1)]
    assert bucket_ranges([0.25, 0.75], -1) == [(0, 0), (0.25, 0.25)]


def test_weights_that_do_not_add_up_split_evenly_with_a_warning():
    with pytest.warns(UserWarning, match="do not add up to 1"):
        assert bucket_ranges([1, 3], 1) == [(0, 0.5), (0.5, 1)]


@given(st.text("ab7é🙂"), st.floats(0, 1))
def test_raising_the_coverage_moves_nobody(user, coverage):
    assert assay.assign(user, seed="s", weights=HALVES, coverage=coverage) in (
        None,
        assay.assign(user, seed="s", weights=HALVES),
    )


def test_two_experiments_split_users_independently():
    pairs = Counter(tuple(assay.assign(user, seed=seed, weights=HALVES) for seed in "ab") for user in range(4000))
    assert len(pairs) == 4
    assert all(900 < count < 1100 for count in pairs.values())


def test_a_user_with_no_id_is_outside_the_experiment():
    assert assay.assign("", seed="s", weights=HALVES) is None


@pytest.mark.parametrize("weights", [{}, {"a": -0.5, "b": 1.5}, {"a": float("nan")}])
def test_impossible_weights_are_refused(weights):
    with pytest.raises(assay.InputError, match="share of 0 or more"):
        assay.assign("u", seed="s", weights=weights)


def test_the_request_path_loads_no_other_library():
    script = (
        "import sys, assay; assay.assign('u', seed='s', weights={'a': 1}); assay.ExperimentClient().choose('x', 'u');"
        "print(*{'pydantic', 'boto3', 'botocore', 'anthropic', 'numpy', 'yaml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True, stderr=subprocess.DEVNULL).strip() == ""
