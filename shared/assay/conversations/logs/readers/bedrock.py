"""Bedrock's model invocation logs. Each record repeats the history."""

import gzip
import zlib
from io import BytesIO
from typing import Any

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.calls import exchange
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.identity import envelope, labels
from assay.conversations.logs.readers.values import Json, amount, decoded
from assay.conversations.logs.sources import GZIP, MAX_RECORD


def recognises(record: Json) -> bool:
    return record.get("schemaType") == "ModelInvocationLog"


def read(record: Json, context: ReadContext) -> Reads:
    given, answered = record.get("input") or {}, record.get("output") or {}
    request, response = _body(given, "input", context), _body(answered, "output", context)
    own = {"timestamp": record.get("timestamp"), "model": str(record.get("modelId", "")).rpartition("/")[2]}
    own |= labels(record.get("requestMetadata"))
    counts = [amount(given.get(f"{kind}TokenCount")) for kind in ("input", "cacheReadInput", "cacheWriteInput")]
    call = {"id": record.get("requestId"), "input_tokens": sum(filter(None, counts)) or None}
    call["output_tokens"] = amount(answered.get("outputTokenCount"))
    caller = repr([record.get("identity"), record.get("requestMetadata"), record.get("modelId")])
    if not request:
        lost = {"call": call, "incomplete": "moved" if given.get("inputBodyS3Path") else "no_bodies"}
        earlier = context.recent.get(caller) if lost["incomplete"] == "moved" else None
        if "conversation_id" in own or context.mapping.finds_an_id(record):
            earlier = {}
        # Without an id, a body that has outgrown the log most likely goes on from the same caller's last.
        elif not earlier or (earlier["call"].get("input_tokens") or 0) > (call["input_tokens"] or 0):
            earlier = {"conversation_id": record.get("requestId")}
        yield context.found(earlier | own | lost, record)
    elif "messages" not in request:
        yield SetAside("not_a_call")  # An embedding, an image or a bare completion.
    else:
        fields = envelope(request) | exchange(request, _assemble(response) if isinstance(response, list) else response)
        fields |= own | {"call": fields["call"] | {name: value for name, value in call.items() if value}}
        if not response and answered.get("outputBodyS3Path"):
            fields["incomplete"] = "moved"
        context.recent[caller] = fields
        yield context.found(fields, record)


def _body(side: Json, name: str, context: ReadContext) -> Any:
    """Bedrock moves a body of more than 100 KB to S3."""
    if body := decoded(side.get(f"{name}BodyJson")):
        return body
    address = side.get(f"{name}BodyS3Path")
    data = context.mapping.fetch(address) if isinstance(address, str) else None
    try:
        if data and data.startswith(GZIP):
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_RECORD)
    except (OSError, EOFError, zlib.error):
        return None
    body = decoded(data.decode(errors="replace")) if data else None
    return body if isinstance(body, dict | list) else None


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
