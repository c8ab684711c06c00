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


def is_same_conversation(record: Conversation, held: Mapping[int, Message], *, ended: bool) -> bool:
    """Whether a record under another user's id is surely this conversation, as before or after a sign-in.

    It must be the next numbered part, or else one of the two must hold all of the other, with a reply, and go on
    where that had not ended.
    """
    if not (record.messages and held):
        return False
    if record.offset or 0 not in held:
        return not (ended and record.offset > max(held)) and goes_on(record, held, ended=ended)
    sent = [_said(each) for each in record.messages if each.role != "system"]
    stored = [_said(each) for each in held.values() if each.role != "system"]
    short, long = sorted((sent, stored), key=len)
    if record.ended if short is sent else ended:
        return False
    return len(short) < len(long) and long[: len(short)] == short and any(said[0] == "assistant" for said in short)


def _said(message: Message) -> tuple[str, ...]:
    return message.role, message.content.strip(), *(call.id or call.name for call in message.tool_calls)
