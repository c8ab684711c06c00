"""Messages as text, and a transcript in pieces that fit a model's context."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from assay.conversations.models import Conversation
from assay.core.messages import Message
from assay.files.text import fence

Block = tuple[str, str]
"""The name of a fence, and the text inside it."""

WITHHELD = Message(role="system")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_OVERLAP = 0.15


def visible_messages(conversation: Conversation) -> Sequence[Message]:
    """In an experiment, a system message that is the agent's prompt would tell the cohort. It keeps its number."""
    messages = conversation.messages
    if not conversation.assignments:
        return messages
    opening = next((at for at, each in enumerate(messages) if each.role != "system"), len(messages))
    prompts = {text.strip() for text in (conversation.system_prompt or "", *(m.content for m in messages[:opening]))}

    def is_prompt(at: int, message: Message) -> bool:
        return at < opening or (message.role == "system" and any(each and each in message.content for each in prompts))

    return [WITHHELD if is_prompt(at, each) else each for at, each in enumerate(messages)]


def cut(text: str, limit: int | None) -> str:
    if limit is None or len(text) <= limit + 40:
        return text
    return f"{text[: limit // 2]}\n[... {len(text) - limit:,} characters cut ...]\n{text[-(limit // 2) :]}"


def arguments_text(value: Any) -> str:
    """Strings appear unescaped, so that the judge can quote code as it is."""
    if isinstance(value, dict):
        return "\n".join(f"{name}: {arguments_text(each)}" for name, each in value.items())
    if isinstance(value, list):
        return f"[{', '.join(map(_item_text, value))}]"
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _item_text(value: Any) -> str:
    """Each item of a list shows where it ends."""
    if isinstance(value, dict):
        return f"{{{arguments_text(value)}}}"
    return f'"{value}"' if isinstance(value, str) else arguments_text(value)


def message_text(message: Message, limit: int | None = None, shorten: Callable[[str, int | None], str] = cut) -> str:
    """A message with its tool calls, as plain text. Quotes come from this.

    `limit` cuts what tools wrote or were given. What the user and the agent said is never cut.
    """
    content = message.content
    if message.role in ("tool", "system"):
        content = shorten(_COLOUR.sub("", content), limit)
    # Arguments get more room, since the code that an agent writes is in them.
    calls = [
        f"[calls {each.name}]\n{shorten(arguments_text(each.arguments), limit and 2 * limit)}"
        for each in message.tool_calls
    ]
    return "\n".join(filter(None, [content, *calls]))


def block_name(number: int, message: Message) -> str:
    return f"{number} {message.role}{' error' if message.is_error else ''}"


def windows(blocks: Iterable[Block], size: int) -> list[str]:
    """The transcript in one piece or, past `size` bytes, in several that overlap."""
    overlap = int(size * _OVERLAP)
    found: list[str] = []
    current: list[tuple[str, int]] = []
    used = 0
    for block in _fenced(blocks, size):
        length = len(block.encode()) + 1
        if current and used + length > size:
            found.append("\n".join(text for text, _ in current))
            # The last block is repeated whenever it fits, so that a reply is seen with what it answers.
            room = min(max(overlap, current[-1][1]), size - length)
            while current and used > room:
                used -= current.pop(0)[1]
        current.append((block, length))
        used += length
    return [*found, "\n".join(text for text, _ in current)]


def _fenced(blocks: Iterable[Block], size: int) -> Iterator[str]:
    """Each message has a fence of its own, so no text can pass for another speaker's."""
    for name, text in blocks:
        if len(data := text.encode()) <= size - 50:
            yield fence(name, text)
            continue
        step, shared = size * 2 // 5, min(size // 20, 500)
        for start in range(0, len(data) - shared, step):
            yield fence(name, data[start : start + step + shared].decode(errors="ignore"))
