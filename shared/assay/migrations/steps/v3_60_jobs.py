"""Formats 1 and 2 stored a run, with its kind under `job`, and never how it ended."""

from assay.migrations.store import Store


def upgrade(store: Store) -> None:
    for row in store.walk_rows("runs"):
        if "job" in row.data:
            job = {"kind" if name == "job" else name: value for name, value in row.data.items()}
            store.replace_row(
                row, job | {"status": "unknown", "summary": (job.get("problem") or {}).get("message", "")}
            )
