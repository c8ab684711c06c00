"""Format 2 kept test runs in a store of their own. They join the results of the other jobs."""

from assay.migrations.store import Store

_PAGE = 1000


def upgrade(store: Store) -> None:
    for run in store.walk_rows("evaluations"):
        old, new = f"evaluations/{run.key}/head.json", f"insights/test/{run.key}.json"
        of_users = list(store.rows(f"evaluations/{run.key}"))
        if head := store.blob(old):
            pages, size = [f"evaluations/{run.key}/{number}.json" for number in range(head["pages"])], 0
            for number, key in enumerate(pages):
                page = store.blob(key) or {"cases": {}}
                if isinstance(page["cases"], list):
                    store.replace_blob(key, page | {"cases": dict(enumerate(page["cases"], number * _PAGE))})
                size += len(page["cases"])
            pages += [row.data["blob"] for row in of_users]
            store.move_blob(old, new, head["evaluation"] | {"size": size, "pages": pages})
        store.add_row("insights/test", run.key, {"created": run.data["created"], "blob": new})
        for row in [*of_users, run]:
            store.delete_row(row)
