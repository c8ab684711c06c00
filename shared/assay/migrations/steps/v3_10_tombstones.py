"""Format 1 called a conversation's tombstone `shut`."""

from assay.migrations.store import SHARDS, Store


def upgrade(store: Store) -> None:
    for shard in SHARDS:
        for head in store.walk_rows(f"conversations/{shard}"):
            if reason := head.data.pop("shut", None):
                store.replace_row(head, head.data | {"tombstone": reason})
