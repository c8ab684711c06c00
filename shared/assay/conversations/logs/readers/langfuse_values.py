"""An observation's input, output and usage, which Langfuse's exports and its SDK's spans spell alike."""

from typing import Any

from assay.conversations.logs.readers.calls import as_given, exchange, roles_in
from assay.conversations.logs.readers.values import Json, NotUnderstood, amount, decoded, tokens, tools


def call_of(given: Any, output: Any) -> Json | None:
    if not (request := as_given(given)):
        return None
    request, offered = _without_langchain_quirks(request) if isinstance(request, list) else (request, [])
    fields = exchange(request, as_given(output))
    if roles_in(fields) <= {"assistant"}:
        raise NotUnderstood("its input is not a list of messages")
    return {"tools": offered} | fields


def usage_of(details: Any) -> Json:
    """Langfuse counts each token once: `input` leaves out `input_cached_tokens`, and `output` the reasoning."""
    usage = decoded(details)
    if not isinstance(usage, dict) or usage.keys().isdisjoint(("input", "output")):
        return tokens(usage)
    found: Json = {}
    for side in ("input", "output"):
        counts = [amount(value) for name, value in usage.items() if side in name.split("_") and "cost" not in name]
        if known := [count for count in counts if count is not None]:
            found[f"{side}_tokens"] = sum(known)
    return found


def _without_langchain_quirks(turns: list[Any]) -> tuple[list[Any], list[Json]]:
    """Langfuse's LangChain handler logs tool definitions as messages, and a result under its tool's name."""
    kept, offered, called = [], [], set()
    for turn in turns:
        match turn:
            case {"role": "tool", "content": {"function": _} | {"input_schema": _} as definition}:
                offered.append(definition)
            case dict():
                called |= {call.get("function", call).get("name") for call in turn.get("tool_calls") or []}
                kept.append(turn | {"role": "tool"} if turn.get("role", "") in called else turn)
            case _:
                kept.append(turn)
    return kept, tools(offered)
