"""How `Producer` puts conversations on a Kinesis stream."""

import gzip
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from pydantic_core import to_json

from assay.conversations.judging.rendering import cut
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.naming import opening_id
from assay.conversations.logs.outcomes import Parsed, Unreadable
from assay.conversations.logs.reading import read
from assay.conversations.models import Conversation
from assay.conversations.sending.transport import ATTEMPTS, START_BYTES, Rejection, attempts, batches
from assay.errors import AssayError, InputError, cause_of
from assay.records import digest

# Kinesis takes 1 MiB a record, and 500 records or 5 MiB a call.
_RECORD_BYTES = 1_000_000
_CALL_BYTES = 5_000_000
_CALL_RECORDS = 500
_KEPT_OF_TOOL_OUTPUT = 200_000


class KinesisTransport:
    def __init__(self, stream: str, client: Any = None) -> None:
        if client is None:
            import boto3

            client = boto3.client("kinesis")
        self._kinesis = client
        self._stream = {"StreamARN" if stream.startswith("arn:") else "StreamName": stream}

    def send(self, conversations: list[bytes]) -> None:
        records, faults = [], []
        for number, conversation in enumerate(conversations, 1):
            try:
                records += list(_records(conversation))
            except Exception as error:  # noqa: BLE001  It is sent all the same, to be quarantined.
                data = conversation if len(conversation) <= _RECORD_BYTES else conversation[:START_BYTES]
                records.append({"Data": data, "PartitionKey": digest(len(conversation), number)})
                faults.append(f"conversation {number}: {cause_of(error)}")
        for batch in batches(records, lambda record: len(record["Data"]), _CALL_RECORDS, _CALL_BYTES):
            self._put(batch)
        if faults:
            raise Rejection(faults[0], len(faults))

    def _put(self, records: list[dict[str, Any]]) -> None:
        for _ in attempts():
            results = self._kinesis.put_records(**self._stream, Records=records)["Records"]
            records = [record for record, result in zip(records, results, strict=True) if result.get("ErrorCode")]
            if not records:
                return
        code = next(result["ErrorCode"] for result in results if result.get("ErrorCode"))
        raise AssayError(f"Kinesis refused {len(records)} records {ATTEMPTS} times ({code}); send them again later")


def _records(data: bytes) -> Iterator[dict[str, Any]]:
    for found in read(BytesIO(data), "", FieldMapping()):
        if isinstance(found, Unreadable):
            raise InputError(found.reason)
        if isinstance(found, Parsed):
            parts = list(_parts(found.record))
            if len(parts) > 1 and not found.record.conversation_id:
                raise InputError("too large for one record, so it needs a conversation_id")
            yield from ({"Data": part, "PartitionKey": digest(opening_id(found.record))} for part in parts)


def _parts(record: Conversation) -> Iterator[bytes]:
    """One record if it fits, gzipped if need be; otherwise two halves, each with its offset."""
    # Without this key, a reader would take an opening system message for the prompt.
    data = to_json({"system_prompt": None} | record.model_dump(mode="json", exclude_defaults=True))
    if len(data) <= _RECORD_BYTES or len(data := gzip.compress(data, 6)) <= _RECORD_BYTES:
        yield data
    elif half := len(record.messages) // 2:
        first = {"messages": record.messages[:half], "ended": False, "call": None}
        yield from _parts(record.model_copy(update=first))
        rest = {"messages": record.messages[half:], "offset": record.offset + record.prompt_messages + half}
        rest |= {"system_prompt": None, "tools": [], "metrics": {}, "prompt_messages": 0, "call": None}
        yield from _parts(record.model_copy(update=rest))
    elif any(each.role == "tool" and len(each.content) > 2 * _KEPT_OF_TOOL_OUTPUT for each in record.messages):
        [output] = record.messages
        shorter = output.model_copy(update={"content": cut(output.content, _KEPT_OF_TOOL_OUTPUT)})
        yield from _parts(record.model_copy(update={"messages": [shorter]}))
    else:
        raise InputError(
            f"message {record.offset} is over 1 MB even when compressed, and only a tool's output may be cut; "
            "put this conversation in the drop bucket"
        )
