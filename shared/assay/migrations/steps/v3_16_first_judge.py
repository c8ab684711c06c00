"""The judge of format 1 can no longer be run. Its verdicts stay, and an experiment that froze it takes today's.

That judge has no stored definition, or one that format 2 worked out and marked `first`.
"""

from assay.migrations.store import Store


def upgrade(store: Store) -> None:
    for definition in store.walk_rows("judge-definitions"):
        if definition.data["method"] == "first":
            store.delete_row(definition)
    for experiment in store.walk_rows("experiments"):
        version, going_on = experiment.data.get("judge_version"), experiment.data["state"] in ("running", "paused")
        if version and going_on and not store.row("judge-definitions", version):
            store.replace_row(experiment, experiment.data | {"retired_judge": version})
