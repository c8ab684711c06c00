"""Writes a store halfway round the loop: an improved version in a ramped experiment, a saved question and a reviewer.

    python -m tests.formats.mid_loop

Run it with a release's source on PYTHONPATH, once for that release.
"""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.records import FORMAT_VERSION
from tests.formats.stores import run_assay, save
from tests.support.loop import play_loop
from tests.support.standin import StandIn
from tests.support.topics import play_topics

EXPERIMENT = """\
id: refunds
coverage: 10%
effect_of_interest: 30%
tolerable_harm: 5 points
control: {registry: box-office}
candidates:
  - {name: mended, registry: box-office@2, category: behaviour, intended_behaviour: Right., regression_risk: Few.}
"""
RERUN = ["conversations ingest logs.jsonl", "topics", "ask 'Is it \"cancelled\"?' --save cancelled"]
WRITES = [
    "init --example",
    "registry add agent.yaml",
    "registry promote box-office --version 1 --reason Launch",
    *RERUN,
    "improve box-office --out better.yaml",
    "experiment create refunds.yaml",
    "experiment start refunds",
    "experiment ramp refunds 50%",
    "people add reviewer@example.com --role reviewer",
]
READS = ["registry show box-office --version 2", "experiment list", "questions list", "people list"]


def play(model):
    return play_topics(play_loop(model), {"Cancel": "Cancel a booking", "Check": "Check a booking"})


def main():
    with StandIn() as model, TemporaryDirectory() as folder, chdir(folder):
        play(model)
        Path("refunds.yaml").write_text(EXPERIMENT)
        for line in WRITES:
            run_assay(model, line)
        printed = {line: run_assay(model, f"{line} --json") for line in READS}
        save(f"mid-loop-{FORMAT_VERSION}.json.gz", ["logs.jsonl"], printed=printed)


if __name__ == "__main__":
    main()
