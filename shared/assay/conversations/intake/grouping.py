"""Groups the records that add to one conversation in the same way, so that it is written once for all of them."""

from collections.abc import Iterable, Iterator

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.incoming import Incoming
from assay.conversations.intake.losses import Lost
from assay.conversations.logs.links import waits_for_trace
from assay.conversations.models import Conversation

Prepared = Incoming | Lost | IntakeResult
"""A result if there is nothing to store."""

_MOST_GROUPS, MOST_RECORDS, _MOST_CHARS = 64, 5000, 4_000_000
"""How far reading goes ahead of storing."""


def read_ahead(records: Iterable[Prepared], most: int) -> Iterator[list[list[Prepared]]]:
    """A few groups at a time. No record passes one of its own conversation, or one that may concern another."""
    groups: list[list[Prepared]] = []
    growing: dict[str, tuple[Conversation, list[Prepared]]] = {}
    count = chars = 0
    for found in records:
        record = found.record if isinstance(found, Incoming) else None
        if not (isinstance(found, Incoming) and record and record.conversation_id) or _may_concern_others(found):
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


def lane_of(found: Prepared) -> object:
    """Records in different lanes may be stored side by side."""
    if not isinstance(found, Incoming):
        return None
    record = found.record
    return record.conversation_id or record.trace_id or record.user_id or id(record)


def _may_concern_others(incoming: Incoming) -> bool:
    return bool(waits_for_trace(incoming.record) or incoming.record.forked_from or incoming.plain_history)


def _says_nothing_new_of(first: Conversation, record: Conversation) -> bool:
    """Of its user and its cohorts."""
    return record.user_id in (None, first.user_id) and record.assignments.items() <= first.assignments.items()


def _size(record: Conversation) -> int:
    said = sum(
        len(each.content) + sum(len(str(call.arguments)) for call in each.tool_calls) for each in record.messages
    )
    return said + len(record.system_prompt or "")
