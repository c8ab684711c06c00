"""How well the narrow judge finds complaints and confirmations, on made-up, model-labelled conversations.

    python -m benchmarks.local_judge [--model NAME] [--part test|tuning] [--every N] [--home FOLDER]

The questions and their thresholds were chosen on the tuning part. The test part was written afterwards, by a model
that had seen neither. Replies stored in `--home` are not asked again.
"""

import argparse
import json
import os
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.conversations.judging.narrow import NarrowJudge
from assay.conversations.models import Conversation
from assay.runtime import Runtime
from assay.settings import Settings

DATA = Path(__file__).with_name("data") / "complaints.jsonl"


def judged(rows, model, home):
    """Each row with the signals that the judge found. No variable or assay.toml has a say in the settings."""
    settings = Settings(provider="local", judge_model=model, home=home)
    with closing(Runtime(settings)) as runtime:
        judge, session = NarrowJudge(settings.endpoint("judge")), runtime.gateway.session("benchmark")
        for row in rows:
            found = judge.assess(session, Conversation(messages=row["messages"]), "replies")
            signals = {"dissatisfied": bool(found.findings), "confirmed": found.confirmation is not None}
            wrong = [name for name, value in signals.items() if value != row[name]]
            print(row["conversation_id"], f"WRONG: {', '.join(wrong)}" if wrong else "right", flush=True)
            yield row, signals


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--part", choices=["test", "tuning"], default="test")
    parser.add_argument("--every", type=int, default=1, help="take every Nth conversation")
    parser.add_argument("--home", type=Path)
    given = parser.parse_args()
    rows = [row for row in map(json.loads, DATA.read_text("utf-8").splitlines()) if row["part"] == given.part]
    started = time.monotonic()
    with TemporaryDirectory() as scratch:
        results = list(judged(rows[:: given.every], given.model, given.home or scratch))
    for name in ("dissatisfied", "confirmed"):
        labelled, rest = ([signals[name] for row, signals in results if row[name] == label] for label in (True, False))
        print(f"{name}: found {sum(labelled)} of {len(labelled)}; flagged {sum(rest)} of the other {len(rest)}")
    cpu = sum(os.times()[:4])
    print(f"{len(results)} conversations in {time.monotonic() - started:.0f} s, and {cpu:.0f} CPU seconds")


if __name__ == "__main__":
    main()
