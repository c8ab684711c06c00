"""Writes a store in which a sample has been drawn, and half of it has been labelled and measured.

    python -m tests.formats.labelled

Run it with a release's source on PYTHONPATH, once for that release.
"""

import csv
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.records import FORMAT_VERSION
from tests.formats.stores import run_assay, save
from tests.support import insights
from tests.support.conversations import write_log
from tests.support.everything import play_everything
from tests.support.standin import StandIn


def main():
    with StandIn() as model, TemporaryDirectory() as folder, chdir(folder):
        play_everything(model)
        write_log(*(insights.conversation(f"person-{n}-x:1", f"person-{n}-x", large=n % 4 == 0) for n in range(40)))
        run_assay(model, "conversations ingest log.jsonl")
        run_assay(model, "calibrate --export sample.csv --limit 20")
        rows = list(csv.DictReader(Path("sample.csv").read_text("utf-8-sig").splitlines(keepends=True)))
        with Path("half.csv").open("w") as file:
            half = csv.DictWriter(file, ["conversation_id", "dissatisfied", "sample"], extrasaction="ignore")
            half.writeheader()
            for number, row in enumerate(rows[:10]):
                half.writerow(row | {"dissatisfied": int(("large" in row["transcript"]) != (number % 5 == 0))})
        printed = run_assay(model, "calibrate half.csv --json")
        save(f"labelled-{FORMAT_VERSION}.json.gz", ["sample.csv", "half.csv"], printed=printed)


if __name__ == "__main__":
    main()
