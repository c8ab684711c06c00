"""A reply in the form in which promptfoo gives it to a check."""

from contextlib import suppress
from typing import Any

from assay.evaluation.checks.base import compact_json
from assay.evaluation.checks.structure import NotJson, parse_json
from assay.llm.calls import Reply, Request


def as_checked(request: Request, reply: Reply) -> Any:
    """Tool calls are in the form of the provider's API, and a reply to a schema is parsed."""
    if not reply.tool_calls:
        with suppress(NotJson):
            return parse_json(reply.text) if request.schema else reply.text
        return reply.text
    if reply.provider in ("anthropic", "bedrock"):
        blocks = [
            compact_json({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments})
            for call in reply.tool_calls
        ]
        return "\n\n".join(filter(None, [reply.text, *blocks]))
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": compact_json(call.arguments)}}
        for call in reply.tool_calls
    ]
    return {"role": "assistant", "content": reply.text, "tool_calls": calls} if reply.text else calls
