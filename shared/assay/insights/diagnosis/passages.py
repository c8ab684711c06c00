"""The part of a transcript that shows how a fault came about."""

from dataclasses import dataclass

from assay.conversations.judging.rendering import block_name, cut, message_text
from assay.conversations.models import Conversation
from assay.files.text import fence
from assay.insights.diagnosis.categories import SortedFinding

_BEFORE, _AFTER = 5, 1
_MOST_CHARS = 900
"""Of each message."""
_TOOL_CHARS = 500


@dataclass(frozen=True)
class Example:
    found: SortedFinding
    passage: str


def passage(conversation: Conversation | None, number: int) -> str:
    """The user's opening and the messages around message `number`. The system prompt is shown apart."""
    messages = conversation.messages if conversation else []
    opening = [at for at, each in enumerate(messages) if each.role == "user"][:1]
    near = range(max(number - _BEFORE, 0), min(number + _AFTER + 1, len(messages)))
    return "\n".join(
        fence(block_name(at, messages[at]), cut(message_text(messages[at], _TOOL_CHARS), _MOST_CHARS))
        for at in sorted({*opening, *near})
        if messages[at].role != "system"
    )
