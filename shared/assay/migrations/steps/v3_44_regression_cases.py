"""Format 2 froze a regression case in a shape of its own. It becomes a case like any that a test runs."""

from assay.migrations.store import Json, Store


def upgrade(store: Store) -> None:
    def reshape(key: str, case: Json) -> None:
        if "original" in case:
            user, _, case_id = key.removesuffix("/case.json").partition("/cases/")
            recorded = {name: case.pop(name) for name in ("kind", "summary", "quote")} | {"turn": case.pop("original")}
            store.replace_blob(key, case | {"recorded": recorded, "source": case_id, "group": user})

    # A case outlives its conversation's head for a while, and is found again if that is ingested anew.
    if any(store.rows("insights/regression-sets")) or any(store.rows("insights/kept-cases")):
        store.each_blob("users", reshape, ending="/case.json")
