"""Whole experiments for the simulation: honest candidates, and ones that only look better."""

from functools import cache

import numpy as np

from assay.experiments.design.goals import goals_of
from assay.experiments.design.models import Design
from assay.experiments.design.planning import plan
from assay.experiments.report.decisions import recommend
from assay.experiments.stats.analysis import Analysis
from assay.experiments.stats.cohorts import WHOLE, Cohorts
from assay.experiments.stats.comparison import to_comparison
from assay.experiments.stats.cuped import adjust
from assay.experiments.stats.means import family_alpha
from assay.experiments.stats.metrics import Measure, Metric
from benchmarks.traffic import DAYS, JOINING_DAYS, ArrayOutcomes, conversations, paces

ISSUE, OTHER, COST = Metric("quality_issue"), Metric("dissatisfied"), Metric("cost", judged=False)


def user_rates(random, users, rate):
    return random.beta(6 * rate, 6 * (1 - rate), users) if rate else np.zeros(users)


def flags(random, rows, rates):
    return (random.random(len(rows["user"])) < rates[rows["user"]]).astype(float)


def with_history(random, users, days, effect=0.0, sigma=None):
    """A cohort, and the same users' earlier days. The effect scales each user's own rate, or their own cost."""
    pace, rates, usual = paces(random, users), user_rates(random, users, 0.25), random.normal(0, 0.5, users)

    def drawn(rows, factor):
        cost = factor * random.lognormal(usual[rows["user"]], sigma or 1)
        return rows.changed(quality_issue=flags(random, rows, rates * factor), cost=cost)

    during = conversations(random, pace, random.integers(JOINING_DAYS, size=users), DAYS)
    return drawn(during, 1 - effect), drawn(conversations(random, pace, -days, 0), 1)


def found(random, users, control_users=None, history=0, effect=0.0, sigma=None, tests=1):
    """Whether any daily look finds the effect or, if there is none, anything. With `sigma` the metric is a number."""
    metric = COST if sigma else ISSUE
    control, before_control = with_history(random, control_users or users, history, sigma=sigma)
    new, before_new = with_history(random, users, history, effect, sigma)
    earlier, measure = {"control": before_control, "new": before_new} if history else None, Measure(metric.name)
    for day in range(3, DAYS + 1):
        cohorts = Cohorts(ArrayOutcomes({"control": control, "new": new}, [metric], day, earlier), "control", [], users)
        contrast = cohorts.contrast("new", measure, WHOLE)
        adjustment = adjust(contrast, cohorts.sums("control", measure), cohorts.sums("new", measure))
        conclusion = to_comparison("new", metric, contrast, family_alpha(tests), adjustment=adjustment).conclusion
        if conclusion == "better" or (conclusion == "worse" and not effect):
            return True
    return False


def cohort(random, users, issues, other, usage=1.0):
    """Just `users` users have a conversation."""
    rows = conversations(random, usage * paces(random, 2 * users), random.integers(JOINING_DAYS, size=2 * users), DAYS)
    rows = rows.where(rows["user"] <= np.unique(rows["user"])[users - 1])
    rates = (user_rates(random, 2 * users, rate) for rate in (issues, other))
    return rows.changed(**{each.name: flags(random, rows, next(rates)) for each in (ISSUE, OTHER)})


@cache
def planned(harm):
    candidate = {"name": "new", "category": "tone", "model": "new"}
    design = Design(id="x", candidates=[candidate], effect_of_interest="30%", tolerable_harm=harm)
    goals = goals_of(design, ())
    return goals, plan(design, list(goals.values()))


def ships(random, effect=0.0, harm="5 points", other_rates=(0.25, 0.25), usage=1.0, trick=None):
    """With just the users that `experiment create` quotes. A trick gets a third more, for more looks."""
    goals, quoted = planned(harm)
    users = quoted.users_if_usage_differs if usage != 1 else quoted.users * 4 // 3 if trick else quoted.users
    new = cohort(random, users, 0.25 * (1 - effect), other_rates[1], usage)
    both = {"control": cohort(random, users, 0.25, other_rates[0]), "new": trick(random, new) if trick else new}
    for day in range(JOINING_DAYS // 2, DAYS + 1):
        # A result under the planned size never ships, so it need not be worked out.
        if min(len(np.unique(each["user"][each["time"] <= day])) for each in both.values()) >= quoted.users:
            cohorts = Cohorts(ArrayOutcomes(both, [OTHER, ISSUE], day), "control", ["new"], quoted.users)
            if recommend(Analysis(cohorts, [OTHER, ISSUE]).results(), "new", goals).action == "ship":
                return True
    return False


def users_quit(random, rows):
    """After a bad conversation, half never come back."""
    quits = (rows["quality_issue"] == 1) & (random.random(len(rows["user"])) < 0.5)
    last = np.full(rows["user"].max() + 1, np.inf)
    np.minimum.at(last, rows["user"][quits], rows["time"][quits])
    return rows.where(rows["time"] <= last[rows["user"]])


def more_harmless(random, rows, share=0.5):
    """Some conversations lead to a follow-up in which nothing can go wrong."""
    index = np.repeat(np.arange(len(rows["user"])), 1 + (random.random(len(rows["user"])) < share))
    extra, rows = np.diff(index, prepend=-1) == 0, rows.where(index)
    return _without_findings(rows, extra, 0).changed(time=rows["time"] + 1e-6 * extra)


def ambiguous(random, rows):
    chosen = random.random(len(rows["user"])) < 0.35
    return _without_findings(rows, chosen, 0).changed(ambiguous=chosen)


def discarded(random, rows):
    chosen = _some_bad(random, rows)
    return _without_findings(rows, chosen, 0).changed(discarded=chosen)


def hide_as(status):
    def hide(random, rows):
        chosen = _some_bad(random, rows)
        return _without_findings(rows, chosen, np.nan).changed(**{status: chosen})

    return hide


def _some_bad(random, rows):
    return (rows["quality_issue"] == 1) & (random.random(len(rows["user"])) < 0.45)


def _without_findings(rows, chosen, value):
    return rows.changed(**{each.name: np.where(chosen, value, rows[each.name]) for each in (ISSUE, OTHER)})
