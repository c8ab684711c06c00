"""A recorded conversation as a model, or a team's own agent, is given it."""

from collections.abc import Sequence
from typing import Any

from assay.core.messages import Message
from assay.core.prompts import Tool
from assay.core.turns import offered_tools, well_formed

_MOST_OTHERS = 100


def turns(messages: Sequence[Message]) -> list[Message]:
    return [Message.model_validate(turn) for turn in well_formed(message.model_dump() for message in messages)]


def tools(recorded: Sequence[Tool], history: Sequence[Message], others: Sequence[str] = ()) -> list[Tool]:
    """The recorded definitions, and a bare one for each other tool that the history calls, or that `others` names."""
    called = [call.name for turn in history for call in turn.tool_calls]
    return offered_tools(recorded, [*called, *others[:_MOST_OTHERS]])


def conversation_fields(messages: Sequence[Message], defined: Sequence[Tool]) -> dict[str, Any]:
    """As a team's own agent receives them. It is in the keys of cases and of that agent's turns."""
    return {"messages": [message_fields(each) for each in messages], "tools": [tool.identity() for tool in defined]}


def message_fields(message: Message) -> dict[str, Any]:
    return message.model_dump(include={"role", "content", "tool_calls", "tool_call_id", "is_error"})
