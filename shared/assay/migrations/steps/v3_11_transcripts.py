"""Format 1 kept a transcript as `parts`. Now it has one list of messages, and a view for each part."""

from assay.migrations.store import SHARDS, Json, Row, Store


def upgrade(store: Store) -> None:
    def rewrite(head: Row) -> None:
        # Later formats note when they wrote the blob, so theirs need not be read.
        blob = None if head.data.get("written") else head.data.get("blob")
        if blob and (transcript := store.blob(blob)) and "parts" in transcript:
            store.replace_blob(blob, with_views(transcript))

    for shard in SHARDS:
        store.each_row(f"conversations/{shard}", rewrite)


def with_views(transcript: Json) -> Json:
    messages: list[Json] = []
    views = []
    for part in transcript.pop("parts"):
        ranges = [(len(messages), len(messages) + len(part["messages"]))]
        views.append({"offset": part["offset"], "timestamp": part["timestamp"], "ranges": ranges})
        messages += part["messages"]
    return transcript | {"messages": messages, "views": views or [{"ranges": [], "incomplete": "no_bodies"}]}
