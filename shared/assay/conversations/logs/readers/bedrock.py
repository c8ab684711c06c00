"""Bedrock's model invocation logs. Each record repeats the history."""

from assay.conversations.logs.readers import anthropic, openai
from assay.conversations.logs.readers.common import Json, ReadFields, decoded, labels


def recognises(record: Json) -> bool:
    return record.get("schemaType") == "ModelInvocationLog"


def read(record: Json) -> ReadFields:
    request = decoded((record.get("input") or {}).get("inputBodyJson"))
    response = decoded((record.get("output") or {}).get("outputBodyJson"))
    own = {"timestamp": record.get("timestamp"), "model": str(record.get("modelId", "")).rpartition("/")[2]}
    own |= labels(record.get("requestMetadata"))
    if not request:
        # The body was not logged, or was moved to `inputBodyS3Path`.
        yield record, {"conversation_id": record.get("requestId"), **own, "messages": []}
    elif "messages" in request:  # Anything else is an embedding, an image or a bare completion.
        if isinstance(response, list):
            response = _assemble(response)
        call = {"tools": request.get("toolConfig", {}).get("tools"), **request, "response": response}
        reader = openai if response and "choices" in response else anthropic
        for _, fields in reader.read(call):
            yield record, fields | own


def _assemble(events: list[Json]) -> Json:
    """A streamed reply, from the events of InvokeModelWithResponseStream or ConverseStream."""
    blocks: dict[int, Json] = {}
    for wrapped in events:
        event = wrapped.get("contentBlockStart") or wrapped.get("contentBlockDelta") or wrapped
        index, delta = event.get("index", event.get("contentBlockIndex", 0)), event.get("delta") or {}
        start = event.get("content_block") or event.get("start", {}).get("toolUse") or {}
        if "name" in start:
            call_id = start.get("id", start.get("toolUseId"))
            blocks[index] = {"type": "tool_use", "id": call_id, "name": start["name"], "input": ""}
        elif "text" in delta:
            blocks.setdefault(index, {"type": "text", "text": ""})["text"] += delta["text"]
        elif piece := delta.get("partial_json") or delta.get("toolUse", {}).get("input"):
            blocks[index]["input"] += piece
    for block in blocks.values():
        if "input" in block:
            block["input"] = decoded(block["input"] or "{}")
    return {"content": list(blocks.values())} if blocks else {}
