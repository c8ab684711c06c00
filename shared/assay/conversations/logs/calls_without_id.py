"""The calls of one trace that name no conversation.

Each would get an id from its own messages, so that a critic or a sub-agent became a conversation with software for
its user. Seen together, they can be told apart as they would be under one id.
"""

from collections import defaultdict
from collections.abc import Sequence

from assay.conversations.logs.duplicates import superseded_calls, without_twins
from assay.conversations.logs.keyed_views import KeyedView, with_keys
from assay.conversations.logs.side_calls import without_side_calls, without_sub_agents
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation


def reconcile_calls(records: Sequence[Conversation]) -> set[str | None]:
    """Returns the id of each side call. A call that another records more fully is given that one's messages."""
    traces: dict[tuple[str, str | None], list[Conversation]] = defaultdict(list)
    for record in records:
        if record.call and record.call.trace and record.messages and not record.conversation_id:
            traces[record.call.trace, record.user_id].append(record)
    return {name for calls in traces.values() if len(calls) > 1 for name in _side_calls(calls)}


def _side_calls(calls: list[Conversation]) -> set[str | None]:
    transcript = Transcript(conversation_id="")
    for call in calls:
        transcript = transcript.merged(call.model_copy(update={"assignments": {}}))
    keyed_views = with_keys(transcript.messages, transcript.views)
    by_id = {each.call.id: each for each in calls if each.call}
    fullest, recordings = without_twins(keyed_views)
    superseded = superseded_calls(fullest)
    twins = {each: kept for group in recordings for kept in group if kept in fullest for each in group if each != kept}
    for poorer, fuller in (twins | superseded).items():
        assert poorer.view.call
        by_id[poorer.view.call.id].messages = superseded.get(fuller, fuller).messages
    main = without_side_calls(without_sub_agents(keyed_views), transcript.setups)
    return by_id.keys() - {each.view.call.id for each in main if each.view.call and not _was_tried_again(each, main)}


def _was_tried_again(failed: KeyedView, others: list[KeyedView]) -> bool:
    """A call that got no reply holds nothing that its next try lacks."""
    if "a" in failed.roles or not failed.view.call or failed.view.call.kind != "model":
        return False
    return any(each.keys.startswith(failed.keys) and each.keys != failed.keys for each in others)
