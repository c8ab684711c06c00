"""A worked example on SIMULATED verdicts: screen 27 candidates and a combined cohort, then follow up the best lead.

    python examples/screening/run.py

No model is called and no user is real. The effects in PLANTED are put into the data, and the product must find them.
Results go to a temporary folder, or to ASSAY_HOME if it is set.
"""

import math
import os
import random
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import assay
from assay.cli.main import main as command_line
from assay.conversations.judging.models import Finding, JudgeVersion, Verdict
from assay.conversations.judging.rubric import load_rubric
from assay.conversations.judging.verdicts import VerdictStore
from assay.experiments.store import ExperimentStore
from assay.records import now
from assay.runtime import Runtime
from assay.settings import load_settings

HERE = Path(__file__).parent
JUDGE = "simulated"
DIMENSIONS = list(load_rubric().dimensions)
SCREEN_USERS = 4800

# The true rates of dissatisfaction and of quality issues, and the dimension that any extra issues fall in.
BASE = (0.12, 0.25, None)
PLANTED = {
    "verify-first": (0.10, 0.17, None),
    "ask-always": (0.24, 0.45, "autonomy"),
    "verify-and-act": (0.12, 0.33, "scope"),
}


def simulate(runtime, experiment, users):
    """Stands in for the application, its users and the judge."""
    chance, client, store = random.Random(experiment), assay.ExperimentClient(), VerdictStore(runtime.items)
    for number in range(users):
        choice = client.choose(experiment, f"made-up-{number}")
        dissatisfied, issues, extra = PLANTED.get(choice.variant, BASE)
        moods, troubles = (chance.betavariate(6 * rate, 6 * (1 - rate)) for rate in (dissatisfied, issues))
        pace, days_left = chance.lognormvariate(math.log(0.7) - 0.5, 1), chance.randint(11, 30)
        while (days_left := days_left - chance.expovariate(pace)) > 0:
            dimension = extra if extra and chance.random() > BASE[1] / issues else chance.choice(DIMENSIONS)
            finding = Finding(dimension=dimension, message=1, quote="(simulated)", summary="A simulated finding.")
            issue = chance.random() < troubles
            verdict = Verdict(
                conversation_id=f"{experiment}-{number}-{days_left}",
                user_id=f"made-up-{number}",
                assignments=choice.assignments,
                timestamp=now(),
                model=choice.model,
                status="judged",
                dissatisfied=chance.random() < moods,
                quality_issue=issue,
                confirmed=False,
                ambiguous=False,
                findings=[finding] * issue,
                judge_version=JUDGE,
                judge_model=JUDGE,
            )
            store.put(verdict)


def run(*arguments):
    print(f"\n$ assay experiment {' '.join(Path(each).name for each in arguments)}")
    try:
        command_line(["experiment", *map(str, arguments)])
    except SystemExit as ended:
        if ended.code:
            raise


def main():
    print("SIMULATED: every user and verdict below is made up.")
    with TemporaryDirectory() as folder:
        os.environ.setdefault("ASSAY_HOME", folder)
        with closing(Runtime(load_settings())) as runtime:
            judge = {"version": JUDGE, "provider": JUDGE, "model": JUDGE, "rubric": JUDGE, "dimensions": DIMENSIONS}
            VerdictStore(runtime.items).register(JudgeVersion(**judge, last_used=now()))

            run("create", HERE / "screen.yaml")
            run("start", "screen")
            simulate(runtime, "screen", SCREEN_USERS)
            run("report", "screen")
            run("decide", "screen", "ask-always", "reject")
            run("pause", "screen")

            run("create", HERE / "follow-up.yaml")
            run("start", "follow-up")
            simulate(runtime, "follow-up", ExperimentStore(runtime).get("follow-up").plan.enrol)
            run("report", "follow-up")
            run("decide", "follow-up", "verify-first", "ship")


if __name__ == "__main__":
    main()
