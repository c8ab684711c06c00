"""Made-up traffic for experiments."""

import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

from assay.conversations.judging.models import Finding, JudgeVersion, Verdict
from assay.conversations.judging.rubric import load_rubric
from assay.conversations.judging.verdicts import VerdictStore
from assay.services import experiments

JUDGE = "made-up-judge"

FILE = """\
id: winter
effect_of_interest: 60%
tolerable_harm: 20 points
judge_version: made-up-judge
traffic: {conversations_per_user: 4, activity_spread: 0, user_correlation: 0.1}
control:
  prompt: |
    You are a coding agent.
    - Explain your plan.
    - Be brief.
  model: small
  settings: {effort: low}
candidates:
  - name: verify
    category: verification
    intended_behaviour: Runs the tests before it says that it is done.
    regression_risk: Slower answers.
    changes:
      - add: "- Run the tests."
  - name: act
    category: behaviour
    intended_behaviour: Does the work.
    regression_risk: Surprises the user.
    settings: {effort: high}
    changes:
      - remove: Explain your plan.
"""


ONE_CANDIDATE = FILE.partition("  - name: act")[0]


def started(runtime, text=FILE, users=0, **cohorts):
    """`cohorts` gives each candidate's rates; control's are 30%."""
    store_verdicts(runtime, "control", users)
    Path("winter.yaml").write_text(text)
    experiments.create_experiment(runtime, Path("winter.yaml"))
    experiments.start_experiment(runtime, "winter")
    for name, rates in cohorts.items():
        store_verdicts(runtime, name, users, **rates)


def rows(variant, users, each=4, seed=0, **rates):
    """`each` conversations a user, with an outcome for every metric in `rates`."""
    chance = random.Random(f"{variant}{seed}")
    return [
        {"user_id": f"{variant}-{seed}-{user}", "variant": variant}
        | {metric: int(chance.random() < rate) for metric, rate in rates.items()}
        for user in range(users)
        for _ in range(each)
    ]


def store_verdicts(runtime, variant, users, *, dissatisfied=0.3, quality_issue=0.3, seed=0, **fields):
    """Verdicts of the experiment in FILE."""
    judge = fields.pop("judge_version", JUDGE)
    table = rows(variant, users, seed=seed, dissatisfied=dissatisfied, quality_issue=quality_issue)
    store_rows(runtime, [row | fields for row in table], f"{variant}-{seed}", judge)


def store_rows(runtime, table, prefix="c", judge=JUDGE):
    """A verdict for each row, a millisecond apart. Every quality issue is a `verification` finding."""
    store, time = VerdictStore(runtime.items), datetime(2020, 1, 1, tzinfo=UTC)
    dimensions = list(load_rubric().dimensions)
    store.register(
        JudgeVersion(version=judge, provider="-", model="-", rubric="-", dimensions=dimensions, last_used=time)
    )
    finding = Finding(dimension="verification", message=1, quote="All done.", summary="Ran no test.")
    for number, row in enumerate(table):
        defaults = {
            "conversation_id": f"{prefix}-{number}",
            "assignments": {"winter": row["variant"]} if row["variant"] else {},
            "timestamp": time + timedelta(milliseconds=number),
            "status": "judged",
            "ambiguous": False,
            "findings": [finding] if row.get("quality_issue") else [],
        }
        store.put(Verdict(**defaults | row, judge_version=judge, judge_model="-"))
