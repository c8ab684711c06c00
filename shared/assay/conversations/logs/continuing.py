"""Whether a record goes on with the messages held under its id, or is another conversation with the same id."""

from collections.abc import Mapping

from assay.conversations.models import Conversation
from assay.core.messages import Message


def says_more(record: Conversation, held: Mapping[int, Message]) -> bool:
    return not set(map(_said, record.messages)) <= set(map(_said, held.values()))


def goes_on(record: Conversation, held: Mapping[int, Message], *, ended: bool) -> bool:
    known = {position: _said(message) for position, message in held.items()}
    new = [_said(message) for message in record.messages]
    if record.offset or 0 not in known or not new:
        return all(known.get(position, said) == said for position, said in enumerate(new, record.offset))
    replies = {said for said in known.values() if said[0] == "assistant"}
    return not ended and (not replies.isdisjoint(new[:-1]) or new[: len(known)] == list(known.values()))


def _said(message: Message) -> tuple[str, ...]:
    return message.role, message.content.strip(), *(call.id or call.name for call in message.tool_calls)
