"""A list of messages, or a logged request with its response: Anthropic, OpenAI, Gemini, LangChain and the like."""

from assay.conversations.logs.outcomes import Reads
from assay.conversations.logs.readers.calls import TURN_LISTS, exchange
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.identity import envelope, request_of
from assay.conversations.logs.readers.messages import is_turn
from assay.conversations.logs.readers.values import Json, amount, decoded, first

_REPLIES = ("choices", "candidates", "output")
_YEAR_2001 = 1e9


def recognises(record: Json) -> bool:
    request = request_of(record)
    if isinstance(request.get("messages"), list):
        return True
    turns = first(request, *TURN_LISTS)
    if isinstance(turns, list):
        return any(map(is_turn, turns[:1]))
    # The Responses API and Gemini take bare text too.
    reply = record.get("response") or record
    replies = first(reply, "output", "candidates") if isinstance(reply, dict) else None
    return isinstance(turns, str) and isinstance(replies, list) and all(isinstance(each, dict) for each in replies)


def read(record: Json, context: ReadContext) -> Reads:
    yield context.found(fields_of(record, context), record)


def fields_of(record: Json, context: ReadContext) -> Json:
    request = request_of(record)
    if first(request, *TURN_LISTS) is None:
        raise KeyError("messages")
    response = decoded(record.get("response")) or _own_reply(record)
    fields = envelope(request)
    fields |= exchange(request, response, opens=not fields.get("offset"))
    call, messages = fields.pop("call"), fields["messages"]
    unanswered = ("model" in request or "request" in record) and messages and messages[-1]["role"] != "assistant"
    if (response or unanswered) and not fields.get("offset"):
        started, ended = amount(record.get("startTime")), amount(record.get("endTime"))  # LiteLLM's
        latency = amount(first(record, "latency_ms", "duration_ms"))
        if latency is None and started and ended and started <= ended < started + 86_400:
            latency = (ended - started) * 1000
        fields["call"] = call | ({"latency_ms": latency} if latency else {})
        created = amount(first(response, "created", "created_at")) if isinstance(response, dict) else None
        fields.setdefault("timestamp", started or (created if created and created > _YEAR_2001 else None))
    metadata = request.get("metadata")
    if isinstance(metadata, dict) and "user_id" not in fields:
        fields["user_id"] = metadata.get("user_api_key_end_user_id")
    if "messages" not in request and not (fields.get("conversation_id") or context.mapping.finds_an_id(record)):
        _chain(request, call.get("id"), fields, context)
    return fields


def _own_reply(record: Json) -> Json | None:
    """A request and its response may be merged into one object. Beside `messages`, `output` is a data set's answer."""
    names = ("choices",) if "messages" in record else _REPLIES
    reply = {name: record[name] for name in names if isinstance(record.get(name), list)}
    return reply | {name: record.get(name) for name in ("id", "usage", "created", "created_at")} if reply else None


def _chain(request: Json, response_id: str | None, fields: Json, context: ReadContext) -> None:
    """The Responses API keeps the history itself, so a request has only what is new."""
    if stored := request.get("conversation"):
        fields["conversation_id"] = stored["id"] if isinstance(stored, dict) else stored
        return
    if previous := request.get("previous_response_id"):
        earlier = context.recent.get(previous, {"messages": [], "incomplete": "continued"})
        fields |= {"messages": earlier["messages"] + fields["messages"], "incomplete": earlier.get("incomplete")}
    if response_id:
        context.recent[response_id] = fields
