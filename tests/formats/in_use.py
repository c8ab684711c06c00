"""Writes a store that a team is in the middle of using, with its input files and every request that it paid for.

    python -m tests.formats.in_use

It has two rollbacks and a running experiment. Run it with a release's source on PYTHONPATH, once for that release.
"""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.records import FORMAT_VERSION
from tests.formats.stores import request_hash, run_assay, save
from tests.support import insights
from tests.support.conversations import write_log
from tests.support.everything import play_everything
from tests.support.factory import CASES, spec, write_catalog
from tests.support.standin import StandIn

EXPERIMENT = """\
id: winter
effect_of_interest: 30%
tolerable_harm: 5 points
control: {prompt: You are a coding agent.}
candidates:
  - {name: verify, category: verification, intended_behaviour: Tests., regression_risk: Slower., changes: [add: Test.]}
  - {name: act, category: behaviour, intended_behaviour: Acts., regression_risk: Surprises., changes: [add: Act.]}
"""
RERUN = [
    "factory run specs.yaml",
    "conversations ingest log.jsonl",
    "diagnose --prompt prompt.md",
    "revalidate --baseline-prompt prompt.md --model claude-opus-5-6 --samples 1",
]
FIRST = [
    "factory run first.yaml",
    "experiment create winter.yaml",
    "experiment start winter",
    *RERUN,
    "registry rollback support/written",
    "registry rollback support/authored",
]


def enrolled(numbers):
    """One conversation a user, in the cohorts of the experiment `winter` in turn."""
    cohorts = ("control", "verify", "act")
    return [
        insights.conversation(f"c{n}", f"person-{n}", large=n % 2 == 0, assignments={"winter": cohorts[n % 3]})
        for n in numbers
    ]


def main():
    with StandIn() as model, TemporaryDirectory() as folder, chdir(folder):
        play_everything(model)
        write_catalog(spec("written", template="Triage: {{ticket}}", cases=CASES), spec("authored"), path="first.yaml")
        write_catalog(
            spec("written", template="Sort: {{ticket}}", cases=CASES),
            spec("authored", title="Ticket sorting"),
            spec("steady", template="Classify: {{ticket}}", cases=CASES),
        )
        write_log(*enrolled(range(6)))
        Path("prompt.md").write_text(insights.PROMPT)
        Path("winter.yaml").write_text(EXPERIMENT)
        for line in FIRST:
            run_assay(model, line)
        bought = sorted(set(map(request_hash, model.calls)))
        save(f"in-use-{FORMAT_VERSION}.json.gz", ["specs.yaml", "log.jsonl", "prompt.md"], rerun=RERUN, bought=bought)


if __name__ == "__main__":
    main()
