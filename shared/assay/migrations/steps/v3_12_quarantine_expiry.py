"""In format 1 a quarantined record did not say when it expires."""

from datetime import datetime, timedelta

from assay.migrations.store import Json, Store


def upgrade(store: Store) -> None:
    def date(key: str, record: Json) -> None:
        if "at" in record and not record.get("expires"):
            expires = datetime.fromisoformat(record["at"]) + timedelta(days=store.settings.quarantine_days)
            store.replace_blob(key, record | {"expires": expires.isoformat()})

    store.each_blob("quarantine", date)
