"""Format 1 stored an overflow as a reply even on a server that somebody runs, where a larger context ends it."""

from assay.migrations.store import Json, Store


def upgrade(store: Store) -> None:
    def drop(key: str, reply: Json | None) -> None:
        if reply and reply.get("stop") == "overflow" and reply.get("provider") not in ("anthropic", "bedrock"):
            store.delete_blob(key)

    store.each_blob("replies", drop)
    for cases in store.walk_rows("insights/regression-sets"):
        for ref in cases.data["cases"] if cases.data["format_version"] == 1 else []:
            for key in store.keys(f"{store.case_folder(ref)}/replies"):
                drop(key, store.blob(key))
