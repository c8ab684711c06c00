"""Writes a store that holds every kind of record, with what the commands print from it.

    python -m tests.formats.snapshot

Run it once for each new `FORMAT_VERSION`. The files of released versions must never be written again.
"""

import json
import os
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.records import FORMAT_VERSION
from tests.formats.stores import run_assay, save
from tests.support import insights
from tests.support.conversations import json_lines
from tests.support.everything import play_everything
from tests.support.factory import asks, graded
from tests.support.standin import StandIn

ONLY = "--only support/ticket-triage --only support/answer-from-docs --only support/answer-customer-questions"
FAQ = """
id: support/faq
template: "{{question}}"
cases: [{input: {question: "How long do refunds take?"}, checks: [{type: not-contains, value: never}]}]
"""
WRITES = [
    f"factory run {ONLY} --only support/first-reply --repairs 1 --max-cost 5 --force",
    "conversations ingest log.jsonl",
    "diagnose --prompt prompt.md",
    "experiment create draft-experiment.yaml",
    "experiment start {experiment}",
    "revalidate --baseline-prompt prompt.md --model claude-opus-5-6",
    "calibrate labels.csv",
    "test faq.yaml",
    "monitor",
]
READS = [
    "registry list",
    "registry show support/answer-customer-questions",
    "review show support/first-reply",
    "conversations verdicts",
    "conversations show {conversation}",
    "conversations quarantine",
    "experiment list",
]


def main():
    with StandIn() as model, TemporaryDirectory() as folder, chdir(folder):
        play_everything(model).on(asks("judge", about="First reply"), graded(60))
        traffic = insights.traffic(8)
        ids = [each["conversation_id"] for each in traffic]
        Path("log.jsonl").write_bytes(
            os.fsencode(json_lines(*traffic[:1])) + b"{broken\n" + os.fsencode(json_lines(*traffic[1:]))
        )
        Path("prompt.md").write_text(insights.PROMPT)
        Path("faq.yaml").write_text(FAQ)
        Path("labels.csv").write_text(
            "conversation_id,dissatisfied\n" + "".join(f"{n},{i % 2}\n" for i, n in enumerate(ids))
        )
        for line in WRITES:
            started = "{experiment}" in line and json.loads(run_assay(model, "experiment list --json"))[0]["id"]
            run_assay(model, line.format(experiment=started))
        lines = [line.format(conversation=ids[0]) for line in READS]
        printed = {line: run_assay(model, f"{line} --json") for line in lines}
        save(f"version-{FORMAT_VERSION}.json.gz", printed=printed)


if __name__ == "__main__":
    main()
