"""A row of LiteLLM's spend log, which keeps the request under `proxy_server_request`."""

import json
import re

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers import chat
from assay.conversations.logs.readers.calls import TURN_LISTS
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.identity import labels
from assay.conversations.logs.readers.values import Json, decoded, first, seconds_of, time_of

_CHAT_CALLS = ("completion", "responses", "messages", "generate_content", "generate_content_stream")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_CUT = "(litellm_truncated "
_REQUEST = "proxy_server_request"


def recognises(record: Json) -> bool:
    """A row that has its own list of messages is plain chat."""
    is_row = "call_type" in record and "request_id" in record and ("spend" in record or _REQUEST in record)
    return is_row and not (isinstance(record.get("messages"), list) and record["messages"])


def read(record: Json, context: ReadContext) -> Reads:
    if (kind := record.get("call_type")) and not kind.endswith(_CHAT_CALLS):
        yield SetAside("not_a_call")
        return
    metadata = decoded(record.get("metadata")) or {}
    request = decoded(record.get(_REQUEST) or metadata.get(_REQUEST)) or {}
    request = request.get("body") or request
    if messages := decoded(record.get("messages")):
        request = request | {"messages": messages}
    started, ended = (seconds_of(record.get(key)) for key in ("startTime", "endTime"))
    tagged = metadata.get("spend_logs_metadata")
    # The row's `user` is the owner of the API key.
    given = labels(tagged) | labels({key: record.get(key) for key in ("end_user", "model")})
    session = record.get("session_id")
    if first(request, *TURN_LISTS) is None:
        fields = {"conversation_id": session or record["request_id"], "timestamp": time_of(started)}
        yield context.found(fields | given | {"incomplete": "no_bodies"}, record)
        return
    # LiteLLM makes up a session for each call that names none, which would split a conversation into its calls.
    if session and (not _UUID.fullmatch(session) or session in json.dumps([request, tagged])):
        given.setdefault("conversation_id", session)
    outcome = {"response": record.get("response"), "startTime": started, "endTime": ended}
    fields = chat.fields_of({"model": None} | request | given | outcome, context)
    is_cut = any(each["role"] == "user" and _CUT in each["content"] for each in fields["messages"])
    yield context.found(fields | ({"incomplete": "unreadable"} if is_cut else {}), record)
