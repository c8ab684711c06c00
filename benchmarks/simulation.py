"""False alarms, power and coverage of the product's own statistics, on seeded, simulated traffic.

    python -m benchmarks.simulation [--runs N] [--only TEXT]

Traffic: 30 days; users join during the first 20; activity is lognormal (sigma 1, mean 0.7 conversations a day); each
user's rate is Beta with the cohort's mean and concentration 6. Somebody looks at the result every day.
"""

import argparse
from collections.abc import Callable
from functools import partial
from math import log, sqrt

import numpy as np
from scipy import stats

from assay.core.assignment import bucket_ranges
from assay.experiments.judge_errors import JudgeErrors, Stratum
from assay.experiments.stats.comparison import to_comparison
from assay.experiments.stats.correction import correct
from assay.experiments.stats.means import Contrast, Mean, family_alpha
from assay.experiments.stats.sequential import ALPHA, sample_ratio_evidence, sample_ratio_mismatch
from benchmarks import candidates
from benchmarks.candidates import ISSUE, found, ships
from benchmarks.traffic import DAYS, JOINING_DAYS, sums_by_user

SEED = 2026


def activity(random, users, sigma=1.0, bot=False):
    """Conversations by day and user."""
    pace = random.lognormal(log(0.7) - sigma**2 / 2, sigma, users)
    pace[0] += 200 * bot
    return random.poisson(pace * (np.arange(DAYS)[:, None] >= random.integers(JOINING_DAYS, size=users)))


def events(random, conversations, rate):
    return random.binomial(conversations, random.beta(6 * rate, 6 * (1 - rate), conversations.shape[1]))


def daily(conversations, flagged):
    """The cohort's rate, as each day's look finds it."""
    return [Mean.of(sums_by_user(n, y)) for n, y in zip(conversations.cumsum(0), flagged.cumsum(0), strict=True)]


def cohort(random, users, rate, **traffic):
    conversations = activity(random, users, **traffic)
    return daily(conversations, events(random, conversations, rate))


def looks(control, candidate, planned):
    return [Contrast(before, after, planned) for before, after in zip(control, candidate, strict=True)]


def false_alarm(random, users, rate=0.25, candidates=1, control_users=None, sigma=1.0, bot=False):
    control = cohort(random, control_users or users, rate, sigma=sigma, bot=bot)
    return any(
        look.differs(family_alpha(candidates))
        for _ in range(candidates)
        for look in looks(control, cohort(random, users, rate, sigma=sigma), users)
    )


def ramped_false_alarm(random, users, rates=(0.15, 0.40), by_weight=False):
    """Coverage goes from 10% to 50% on day 8, and to 100% on day 16, while the base rate drifts evenly.

    `users` is a cohort's size at the end. With `by_weight`, everybody counts and only the candidate's share grows.
    """
    points, conversations = random.random(2 * users), activity(random, 2 * users)
    coverage = np.array([0.1] * 8 + [0.5] * 8 + [1.0] * (DAYS - 16))
    base = np.linspace(*rates, DAYS)[:, None]
    # A user keeps their rank among users as the rate moves.
    own = stats.beta.ppf(np.linspace(0.005, 0.995, 100), 6 * base, 6 * (1 - base))[
        :, random.integers(100, size=2 * users)
    ]
    flagged = random.binomial(conversations, own)
    ranges = np.array([bucket_ranges([0.5, 0.5], each) for each in coverage])
    control, candidate = ((ranges[:, at, :1] <= points) & (points < ranges[:, at, 1:]) for at in (0, 1))
    cohorts = (
        daily(conversations * each, flagged * each) for each in (~candidate if by_weight else control, candidate)
    )
    return any(look.differs(ALPHA) for look in looks(*cohorts, users))


def naive_false_alarm(random, users):
    """For contrast: the usual z-test, on conversations."""
    for a, b in zip(cohort(random, users, 0.25), cohort(random, users, 0.25), strict=True):
        if a.conversations and b.conversations:
            pooled = (a.total + b.total) / (a.conversations + b.conversations)
            if abs(a.value - b.value) > 1.96 * sqrt(
                pooled * (1 - pooled) * (1 / a.conversations + 1 / b.conversations)
            ):
                return True
    return False


def drop_found(random, metrics):
    """The drop is in one metric only; testing a second just halves its share of the error rate."""
    days = looks(cohort(random, 300, 0.25), cohort(random, 300, 0.17), 300)
    return any(look.differs(family_alpha(metrics)) and look.candidate.value < look.control.value for look in days)


def relative_change_missed(random, users, rate):
    days = looks(cohort(random, users, rate), cohort(random, users, rate * 0.68), users)
    intervals = (to_comparison("", ISSUE, look, ALPHA).relative_interval for look in days)
    return any(interval and not interval[0] <= -0.32 <= interval[1] for interval in intervals)


def split_alarm(random, lost=0.0):
    """Each day 100 users arrive, and the candidate's logging loses a share of its own."""
    arrivals = random.binomial(100, 0.5, DAYS)
    days = zip(random.binomial(arrivals, 1 - lost).cumsum().tolist(), (100 - arrivals).cumsum().tolist(), strict=True)
    return any(sample_ratio_mismatch([sample_ratio_evidence(users, control, 0.5)]) for users, control in days)


def corrected_interval_missed(random, of, labels=100, corrected=True, users=1000):
    """True rates of 25% and 17%, seen by a judge that finds 80% of issues and flags 10% of good conversations."""
    sensitivity, false_alarms = 0.8, 0.1

    def judged(rate):
        conversations = activity(random, users)
        bad = events(random, conversations, rate)
        return daily(
            conversations, random.binomial(bad, sensitivity) + random.binomial(conversations - bad, false_alarms)
        )

    flagged = 0.25 * sensitivity + 0.75 * false_alarms
    confirmed = int(random.binomial(labels, 0.25 * sensitivity / flagged))
    missed = int(random.binomial(labels, 0.25 * (1 - sensitivity) / (1 - flagged)))
    strata = [
        Stratum(weight=flagged, true_positive=confirmed, false_positive=labels - confirmed),
        Stratum(weight=1 - flagged, false_negative=missed, true_negative=labels - missed),
    ]
    errors = JudgeErrors(judge_version="simulated", metric="quality_issue", strata=strata)
    for look in looks(judged(0.25), judged(0.17), users):
        seen = to_comparison("new", ISSUE, look, ALPHA)
        shown = correct(seen, errors) if corrected else seen
        if not isinstance(shown, str) and shown.rate_interval:
            (low, high), truth = (shown.interval, -0.08) if of == "change" else (shown.rate_interval, 0.17)
            if not low <= truth <= high:
                return True
    return False


# A name, one run, the bounds that its frequency must keep to, and its share of `--runs`.
SCENARIOS: list[tuple[str, Callable[..., bool], float, float, float]] = [
    ("False alarm, 40 users a cohort", partial(false_alarm, users=40), 0, 0.05, 1),
    ("False alarm, 300 users", partial(false_alarm, users=300), 0, 0.05, 0.5),
    ("False alarm, 1,000 users", partial(false_alarm, users=1000), 0, 0.05, 0.25),
    ("False alarm, 2% base rate, 40 users", partial(false_alarm, users=40, rate=0.02), 0, 0.05, 1),
    ("False alarm, 2% base rate, 300 users", partial(false_alarm, users=300, rate=0.02), 0, 0.05, 0.5),
    (
        "False alarm, 2% base rate, 40 users against 300",
        partial(false_alarm, users=40, rate=0.02, control_users=300),
        0,
        0.05,
        0.5,
    ),
    ("False alarm, any of 27 candidates, 40 users", partial(false_alarm, users=40, candidates=27), 0, 0.05, 0.125),
    ("False alarm, any of 27 candidates, 300 users", partial(false_alarm, users=300, candidates=27), 0, 0.05, 0.1),
    ("False alarm, activity sigma 2, 60 users", partial(false_alarm, users=60, sigma=2), 0, 0.05, 0.5),
    ("False alarm, a bot with 200 conversations a day", partial(false_alarm, users=60, bot=True), 0, 0.05, 0.5),
    ("False alarm, two ramps and a rising rate, 300 users", partial(ramped_false_alarm, users=300), 0, 0.05, 0.5),
    (
        "False alarm, two ramps and a falling rate, 1,000 users",
        partial(ramped_false_alarm, users=1000, rates=(0.4, 0.15)),
        0,
        0.05,
        0.25,
    ),
    (
        "For contrast: two ramps of the candidate's weight, 1,000 users",
        partial(ramped_false_alarm, users=1000, by_weight=True),
        0.1,
        1,
        0.1,
    ),
    ("For contrast: a z-test on conversations, 300 users", partial(naive_false_alarm, users=300), 0.5, 1, 0.125),
    ("A 32% drop is found, one metric tested", partial(drop_found, metrics=1), 0.70, 1, 1),
    ("A 32% drop is found, both metrics tested", partial(drop_found, metrics=2), 0.65, 1, 1),
    ("Relative interval ever misses, 300 users", partial(relative_change_missed, users=300, rate=0.25), 0, 0.05, 0.25),
    (
        "Relative interval ever misses, 2% base rate",
        partial(relative_change_missed, users=300, rate=0.02),
        0,
        0.05,
        0.25,
    ),
    ("Sample-ratio false alarm", split_alarm, 0, 0.01, 1),
    ("Sample-ratio alarm, 20% of a cohort's 1,500 users lost", partial(split_alarm, lost=0.2), 0.9, 1, 1),
    ("False alarm, a rate adjusted by history, 40 users", partial(found, users=40, history=20), 0, 0.05, 0.25),
    ("False alarm, a rate adjusted by history, 300 users", partial(found, users=300, history=20), 0, 0.05, 0.25),
    ("False alarm, a lognormal number, 40 users", partial(found, users=40, sigma=1), 0, 0.05, 0.25),
    ("False alarm, a lognormal number, 300 users", partial(found, users=300, sigma=1), 0, 0.05, 0.25),
    ("False alarm, a lognormal number of sigma 2, 300 users", partial(found, users=300, sigma=2), 0, 0.05, 0.125),
    (
        "False alarm, a lognormal number, 40 users against 300",
        partial(found, users=40, control_users=300, sigma=1),
        0,
        0.05,
        0.25,
    ),
    ("False alarm, the number adjusted, 40 users", partial(found, users=40, sigma=1, history=20), 0, 0.05, 0.25),
    ("False alarm, the number adjusted, 300 users", partial(found, users=300, sigma=1, history=20), 0, 0.05, 0.25),
    (
        "A 32% drop is found, both metrics tested, with 20 days of history",
        partial(found, users=300, history=20, effect=0.32, tests=2),
        0.90,
        1,
        0.125,
    ),
    ("Ships at the quoted size (30% effect, 5 points harm)", partial(ships, effect=0.3), 0.77, 0.92, 0.125),
    ("Ships at the quoted size (30% effect, 50% harm)", partial(ships, effect=0.3, harm="50%"), 0.77, 0.92, 0.125),
    ("Ships at the size quoted for 20% more usage", partial(ships, effect=0.3, usage=1.2), 0.77, 0.95, 0.1),
    (
        "Ships with nobody dissatisfied and half the issues",
        partial(ships, effect=0.5, other_rates=(0, 0)),
        0.77,
        1,
        0.1,
    ),
    (
        "Ships although the harm is just intolerable",
        partial(ships, effect=0.3, harm="50%", other_rates=(0.25, 0.375)),
        0,
        0.05,
        0.125,
    ),
    ("Ships: 10% worse, and users quit", partial(ships, effect=-0.1, trick=candidates.users_quit), 0, 0.05, 0.1),
    ("Ships: 50% more harmless conversations", partial(ships, trick=candidates.more_harmless), 0, 0.05, 0.1),
    (
        "Ships: 20% more harmless conversations",
        partial(ships, trick=partial(candidates.more_harmless, share=0.2)),
        0,
        0.10,
        0.1,
    ),
    ("Ships: 35% of conversations ambiguous", partial(ships, trick=candidates.ambiguous), 0, 0.05, 0.1),
    ("Ships: 45% of bad conversations pending", partial(ships, trick=candidates.hide_as("pending")), 0, 0.05, 0.1),
    ("Ships: 45% of bad conversations unjudged", partial(ships, trick=candidates.hide_as("unjudged")), 0, 0.05, 0.1),
    ("Ships: 45% of findings discarded", partial(ships, trick=candidates.discarded), 0, 0.05, 0.1),
    ("Judge-corrected change ever misses, 200 labels", partial(corrected_interval_missed, of="change"), 0, 0.05, 0.125),
    ("Judge-corrected rate ever misses, 200 labels", partial(corrected_interval_missed, of="rate"), 0, 0.05, 0.125),
    (
        "For contrast: the uncorrected rate",
        partial(corrected_interval_missed, of="rate", corrected=False),
        0.5,
        1,
        0.05,
    ),
]


def frequency(scenario, runs):
    random = np.random.default_rng(SEED)
    return sum(scenario(random) for _ in range(runs)) / runs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3000)
    parser.add_argument("--only", default="", help="The scenarios whose name holds this.")
    options, failed = parser.parse_args(), False
    print("| Scenario | Runs | Frequency | Standard error | Required |\n| --- | --: | --: | --: | --- |")
    for name, scenario, low, high, share in (each for each in SCENARIOS if options.only in each[0]):
        runs = max(round(options.runs * share), 1)
        seen = frequency(scenario, runs)
        failed |= not low <= seen <= high
        required = f"≤ {high:.0%}" if not low else f"≥ {low:.0%}" if high == 1 else f"{low:.0%} to {high:.0%}"
        print(f"| {name} | {runs:,} | {seen:.1%} | {sqrt(seen * (1 - seen) / runs):.1%} | {required} |", flush=True)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
