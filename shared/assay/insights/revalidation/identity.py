"""What names a regression case. Changing any of it would orphan the replies that were paid for."""

from typing import Any

from assay.core.messages import Message
from assay.insights.revalidation.results import RegressionCase
from assay.records import digest


def case_id(conversation_id: str, case: RegressionCase) -> str:
    identity = {
        "format_version": 1,
        "kind": case.kind,
        **replay_context(case),
        "system_prompt": case.system_prompt,
        "model": case.model,
        "original": _message(case.original),
        "summary": case.summary,
        "quote": case.quote,
    }
    return digest(conversation_id, identity)[:16]


def replay_context(case: RegressionCase) -> dict[str, Any]:
    """The messages and tools, as a team's own agent receives them."""
    return {
        "messages": [_message(message) for message in case.messages],
        "tools": [{"name": t.name, "description": t.description, "parameters": t.parameters} for t in case.tools],
    }


def _message(message: Message) -> dict[str, Any]:
    fields: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.tool_calls:
        fields["tool_calls"] = [{"id": c.id, "name": c.name, "arguments": c.arguments} for c in message.tool_calls]
    if message.tool_call_id is not None:
        fields["tool_call_id"] = message.tool_call_id
    if message.is_error:
        fields["is_error"] = True
    return fields
