"""Format 2 wrote `skipped:REASON` in a trace, in place of a user who was left out.

Such a name is now an erased user's, so that a late call of that trace is still left out.
"""

from assay.migrations.store import SHARDS, Store


def upgrade(store: Store) -> None:
    for shard in SHARDS:
        for trace in store.walk_rows(f"traces/{shard}"):
            for identity in trace.data.get("identities", {}).values():
                if identity.get("user_id", "").startswith("skipped:"):
                    store.erased.add(identity["user_id"])
