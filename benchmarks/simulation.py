"""False alarms, power and coverage of the product's own statistics, on seeded, simulated traffic.

    python -m benchmarks.simulation [--runs N]

Traffic: 30 days; users join during the first 20; activity is lognormal (sigma 1, mean 0.7 conversations a day); each
user's rate is Beta with the cohort's mean and concentration 6. Somebody looks at the result every day.
"""

import argparse
from collections.abc import Callable
from functools import partial
from math import log, sqrt

import numpy as np

from assay.experiments.analysis import describe
from assay.experiments.correction import correct
from assay.experiments.decisions import recommend
from assay.experiments.design import Amount, Design
from assay.experiments.judge_errors import JudgeErrors, Stratum
from assay.experiments.planning import plan
from assay.experiments.rates import Contrast, Rate, family_alpha
from assay.experiments.results import PRIMARY
from assay.experiments.sequential import ALPHA, split_evidence, split_is_off

DAYS, JOINING_DAYS, SEED = 30, 20, 2026


def activity(random, users, sigma=1.0, bot=False):
    """Conversations by day and user."""
    pace = random.lognormal(log(0.7) - sigma**2 / 2, sigma, users)
    pace[0] += 200 * bot
    return random.poisson(pace * (np.arange(DAYS)[:, None] >= random.integers(JOINING_DAYS, size=users)))


def events(random, conversations, rate):
    return random.binomial(conversations, random.beta(6 * rate, 6 * (1 - rate), conversations.shape[1]))


def daily(conversations, flagged):
    """The cohort's rate, as each day's look finds it."""
    return list(map(Rate.of, conversations.cumsum(0).tolist(), flagged.cumsum(0).tolist()))


def cohort(random, users, rate, **traffic):
    conversations = activity(random, users, **traffic)
    return daily(conversations, events(random, conversations, rate))


def looks(control, candidate, planned):
    return [Contrast(before, after, planned) for before, after in zip(control, candidate, strict=True)]


def false_alarm(random, users, rate=0.25, candidates=1, control_users=None, sigma=1.0, bot=False):
    control = cohort(random, control_users or users, rate, sigma=sigma, bot=bot)
    return any(
        look.conclusion(family_alpha(candidates)) != "inconclusive"
        for _ in range(candidates)
        for look in looks(control, cohort(random, users, rate, sigma=sigma), users)
    )


def naive_false_alarm(random, users):
    """For contrast: the usual z-test, on conversations."""
    for a, b in zip(cohort(random, users, 0.25), cohort(random, users, 0.25), strict=True):
        if a.conversations and b.conversations:
            pooled = (a.events + b.events) / (a.conversations + b.conversations)
            if abs(a.value - b.value) > 1.96 * sqrt(
                pooled * (1 - pooled) * (1 / a.conversations + 1 / b.conversations)
            ):
                return True
    return False


def drop_found(random, metrics):
    """The drop is in one metric only; testing a second just halves its share of the error rate."""
    days = looks(cohort(random, 300, 0.25), cohort(random, 300, 0.17), 300)
    return any(look.conclusion(family_alpha(metrics)) == "better" for look in days)


def relative_change_missed(random, users, rate):
    days = looks(cohort(random, users, rate), cohort(random, users, rate * 0.68), users)
    intervals = (describe("", "", look, ALPHA).relative_interval for look in days)
    return any(interval and not interval[0] <= -0.32 <= interval[1] for interval in intervals)


def split_alarm(random, lost=0.0):
    """Each day 100 users arrive, and the candidate's logging loses a share of its own."""
    arrivals = random.binomial(100, 0.5, DAYS)
    days = zip(random.binomial(arrivals, 1 - lost).cumsum().tolist(), (100 - arrivals).cumsum().tolist(), strict=True)
    return any(split_is_off([split_evidence(users, control, 0.5)]) for users, control in days)


def ships(random, effect, harm, other_rate=0.25):
    """With just the users that `experiment create` quotes. One metric has the effect; the other is at `other_rate`."""
    candidate = {"name": "new", "category": "tone", "model": "new"}
    design = Design(id="x", candidates=[candidate], effect_of_interest=effect, tolerable_harm=harm)
    planned = plan(design).users
    control, new = (each[:, each.any(0)][:, :planned] for each in (activity(random, 2 * planned) for _ in range(2)))
    by_metric = [
        looks(daily(control, events(random, control, 0.25)), daily(new, events(random, new, rate)), planned)
        for rate in (0.25 - Amount.parse(effect).of(0.25), other_rate)
    ]
    for day in zip(*by_metric, strict=True):
        comparisons = [
            describe("new", metric, look, family_alpha(2)) for metric, look in zip(PRIMARY, day, strict=True)
        ]
        if recommend(design, comparisons, planned, sample_ratio_mismatch=False).action == "ship":
            return True
    return False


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
        seen = describe("new", "quality_issue", look, ALPHA)
        if (shown := correct(seen, errors) if corrected else seen) and shown.rate_interval:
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
    (
        "Ships at the quoted size (30% effect, 5 points harm)",
        partial(ships, effect="30%", harm="5 points"),
        0.77,
        0.90,
        0.125,
    ),
    ("Ships at the quoted size (30% effect, 50% harm)", partial(ships, effect="30%", harm="50%"), 0.77, 0.90, 0.125),
    (
        "Ships although the harm is just intolerable",
        partial(ships, effect="30%", harm="50%", other_rate=0.375),
        0,
        0.05,
        0.125,
    ),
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
    most, failed = parser.parse_args().runs, False
    print("| Scenario | Runs | Frequency | Standard error | Required |\n| --- | --: | --: | --: | --- |")
    for name, scenario, low, high, share in SCENARIOS:
        runs = max(round(most * share), 1)
        seen = frequency(scenario, runs)
        failed |= not low <= seen <= high
        required = f"≤ {high:.0%}" if not low else f"≥ {low:.0%}" if high == 1 else f"{low:.0%} to {high:.0%}"
        print(f"| {name} | {runs:,} | {seen:.1%} | {sqrt(seen * (1 - seen) / runs):.1%} | {required} |", flush=True)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
