"""Format 1 kept a file's labels in one blob. Now each is a row of its user's, which expires and is erased with them."""

from datetime import datetime, timedelta

from assay.migrations.store import Json, Store
from assay.records import digest, now
from assay.storage.users import conversation_key


def upgrade(store: Store) -> None:
    measured = (store.blob(entry.data["blob"]) or {} for entry in store.rows("insights/calibrate"))
    first_measured = {each.get("labels"): each.get("created") for each in reversed(list(measured))}

    def split(key: str, stored: Json) -> None:
        if isinstance(stored.get("rows"), dict) and not stored.get("batch"):
            batch = key.removeprefix("insights/inputs/").removesuffix(".json")
            shared = {"batch": batch, "sample": stored.get("sample"), "at": first_measured.get(batch) or now()}
            for conversation_id, answers in stored["rows"].items():
                _add(store, {"conversation_id": conversation_id, "answers": answers, **shared})
            store.replace_blob(key, stored | {"rows": {}, "batch": batch})

    store.each_blob("insights/inputs", split)


def _add(store: Store, label: Json) -> None:
    key, head = conversation_key(label["conversation_id"]), store.head(label["conversation_id"])
    if head.get("tombstone") == "forgotten":
        return
    expires = now() + timedelta(days=store.settings.retention_days)
    if head.get("expires"):
        expires = datetime.fromisoformat(head["expires"])
    store.add_row("labels", f"{key}/{label['batch']}/{digest('')}", label | {"user_id": head.get("user")}, expires)
