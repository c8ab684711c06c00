"""Turns a recorded conversation into one that a model's API accepts.

Real logs repeat tool ids, leave calls unanswered, and hold results whose call is gone.
"""

import re
from collections.abc import Sequence
from typing import Any

from assay.core.messages import Message, ToolCall
from assay.core.prompts import Tool

_MOST_OTHERS = 100
_NO_RESULT = "(no result was recorded)"


def turns(messages: Sequence[Message]) -> list[Message]:
    made: list[Message] = []
    waiting: list[tuple[str | None, str]] = []
    held: list[Message] = []
    count = 0

    def close_calls() -> None:
        """Results must follow their calls directly, so whatever came between was held back."""
        made.extend(Message(role="tool", tool_call_id=name, content=_NO_RESULT) for _, name in waiting)
        made.extend(held)
        waiting.clear()
        held.clear()

    for message in messages:
        if message.role == "assistant":
            if not (message.content.strip() or message.tool_calls):
                continue
            if held or not made or made[-1].role != "assistant":
                close_calls()
                if not made:
                    made.append(Message(role="user", content="(The conversation begins.)"))
                made.append(Message(role="assistant"))
            made[-1].content = "\n".join(filter(None, (made[-1].content, message.content)))
            for call in message.tool_calls:
                count += 1
                arguments = call.arguments or {}
                arguments = arguments if isinstance(arguments, dict) else {"input": arguments}
                made[-1].tool_calls.append(ToolCall(id=f"call_{count}", name=_name(call.name), arguments=arguments))
                waiting.append((call.id, f"call_{count}"))
        elif message.role == "tool" and (asked := _asked(waiting, message.tool_call_id)):
            waiting.remove(asked)
            made.append(Message(role="tool", tool_call_id=asked[1], content=message.content, is_error=message.is_error))
        elif message.content.strip():
            label = {"tool": "[tool output]\n", "system": "[context]\n"}.get(message.role, "")
            held.append(Message(role="user", content=label + message.content))
    close_calls()
    if made and made[-1].role == "assistant":
        made.append(Message(role="user", content="(a message with no text)"))
    return made


def tools(recorded: Sequence[Tool], history: Sequence[Message], others: Sequence[str] = ()) -> list[Tool]:
    """The recorded definitions, and a bare one for each other tool that the history calls, or that `others` names."""
    found: dict[str, Tool] = {}
    called = [call.name for turn in history for call in turn.tool_calls]
    for tool in [*recorded, *(Tool(name=name) for name in [*called, *others[:_MOST_OTHERS]])]:
        name, parameters = _name(tool.name), {**tool.parameters, "type": "object"}
        found.setdefault(name, Tool(name=name, description=tool.description, parameters=parameters))
    return list(found.values())


def conversation_fields(messages: Sequence[Message], defined: Sequence[Tool]) -> dict[str, Any]:
    """As a team's own agent receives them. It is in the keys of cases and of that agent's turns."""
    return {"messages": [message_fields(each) for each in messages], "tools": [tool.identity() for tool in defined]}


def message_fields(message: Message) -> dict[str, Any]:
    return message.model_dump(include={"role", "content", "tool_calls", "tool_call_id", "is_error"})


def _asked(waiting: list[tuple[str | None, str]], call_id: str | None) -> tuple[str | None, str] | None:
    exact = (each for each in waiting if each[0] == call_id)
    return next(exact, None) or next((each for each in waiting if None in (each[0], call_id)), None)


def _name(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:64] or "tool"
