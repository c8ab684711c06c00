"""Format 2 named a sample's conversations by ids, which may hold their users' and outlive them. Now it has keys."""

from assay.migrations.store import Json, Store
from assay.storage.users import conversation_key


def upgrade(store: Store) -> None:
    def by_key(key: str, sample: Json) -> None:
        if "sizes" in sample and "strata" in sample:
            drawn = {conversation_key(name): stratum for name, stratum in sample.pop("strata").items()}
            store.replace_blob(key, sample | {"drawn": drawn})

    store.each_blob("insights/inputs", by_key)
