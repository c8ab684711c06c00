"""The id of a conversation whose log gives none. Stored conversations depend on these hashes."""

from collections.abc import Callable
from hashlib import blake2b

from pydantic_core import to_json

from assay.conversations.models import Conversation


def history_of(record: Conversation) -> list[str]:
    """For each message, a hash of whose conversation it is and of everything said up to there."""
    state = blake2b(to_json([record.user_id, record.surface, sorted(record.assignments.items())]), digest_size=10)
    hashes = []
    for message in record.messages:
        # Arguments are left out: a reply and its copy in the next request may spell them differently.
        calls = [(call.id, call.name) for call in message.tool_calls]
        said = message.content.strip().encode()
        state.update(to_json([message.role, len(said), calls]) + said)
        hashes.append(state.hexdigest())
    return hashes or [state.hexdigest()]


def derive_id(record: Conversation, history: list[str], known: Callable[[str], list[str] | None]) -> str:
    """An id that stays as the conversation grows, and that differs for conversations which merely open alike.

    It is the hash up to the agent's first reply. If `known` has another conversation there, it is the hash up to the
    first message where the two differ, and so on.
    """
    at = next((n for n, message in enumerate(record.messages) if message.role == "assistant"), len(history) - 1)
    while True:
        other = known(history[at]) or []
        fork = next((n for n in range(at + 1, min(len(history), len(other))) if history[n] != other[n]), None)
        if fork is None:
            return history[at]
        at = fork
