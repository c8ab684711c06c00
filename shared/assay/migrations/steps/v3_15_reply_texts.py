"""Format 1 kept the text of a runner's reply only when it could not be parsed."""

import json

from assay.migrations.store import Json, Store


def upgrade(store: Store) -> None:
    def fill(key: str, stored: Json) -> None:
        trials = stored.get("trials") or [stored.get("trial") or {"runs": stored}]
        runs = [run for trial in trials for run in trial["runs"].get("runs", [])]
        bare = [run for run in runs if not run.get("text") and run.get("output") is not None]
        for run in bare:
            output = run["output"]
            run["text"] = output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)
        if any(run["text"] for run in bare):
            store.replace_blob(key, stored)

    for folder in ("registry", "factory/evidence", "factory/execute"):
        store.each_blob(folder, fill)
