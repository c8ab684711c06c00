"""Groups the records that add to one conversation in the same way, so that it is written once for all of them."""

from collections.abc import Iterable, Iterator

from assay.conversations.logs.links import waits_for_trace
from assay.conversations.logs.reading import Read
from assay.conversations.logs.sources import Parsed
from assay.conversations.models import Conversation

_MOST_GROUPS, MOST_RECORDS, _MOST_CHARS = 64, 5000, 4_000_000
"""How far reading goes ahead of storing."""


def read_ahead(records: Iterable[Read], most: int) -> Iterator[list[list[Read]]]:
    """A few groups at a time. No record passes one of its own conversation, or one that may concern another."""
    groups: list[list[Read]] = []
    growing: dict[str, tuple[Conversation, list[Read]]] = {}
    count = chars = 0
    for found in records:
        record = found.record if isinstance(found, Parsed) else None
        if record is None or not record.conversation_id or _may_concern_others(record):
            growing.clear()
            groups.append([found])
        elif (known := growing.get(record.conversation_id)) and _says_nothing_new_of(known[0], record):
            known[1].append(found)
        else:
            groups.append([found])
            growing[record.conversation_id] = record, groups[-1]
        count, chars = count + 1, chars + (_size(record) if record else 0)
        if len(groups) == _MOST_GROUPS or count == most or chars >= _MOST_CHARS:
            yield groups
            groups, growing, count, chars = [], {}, 0, 0
    if groups:
        yield groups


def _may_concern_others(record: Conversation) -> bool:
    return bool(waits_for_trace(record) or record.forked_from or record.plain_reading)


def _says_nothing_new_of(first: Conversation, record: Conversation) -> bool:
    """Of its user and its cohorts."""
    return record.user_id in (None, first.user_id) and record.assignments.items() <= first.assignments.items()


def _size(record: Conversation) -> int:
    said = sum(
        len(each.content) + sum(len(str(call.arguments)) for call in each.tool_calls) for each in record.messages
    )
    return said + len(record.system_prompt or "")
