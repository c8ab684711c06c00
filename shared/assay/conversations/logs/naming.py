"""The id of a conversation whose log gives none. Stored conversations depend on these hashes."""

from collections.abc import Callable
from hashlib import blake2b
from typing import NamedTuple

from pydantic_core import to_json

from assay.conversations.models import Conversation

_TOOLS, _ALL = "tools=", ",all="
"""They label the last entry of a history, which sums up what the hashes of its messages leave out."""


class History(NamedTuple):
    """What tells a conversation from others. It holds no text."""

    hashes: list[str]
    first_reply: int | None
    """The position of the agent's first message."""

    @staticmethod
    def of(record: Conversation) -> "History":
        """A model call's tools and prompt are left out, since they vary within one conversation."""
        hashes = _message_hashes(record)
        if not (record.call or record.incomplete):
            tools = _hash(sorted(to_json(tool).decode() for tool in record.tools))
            arguments = [call.arguments for message in record.messages for call in message.tool_calls]
            hashes.append(f"{_TOOLS}{tools}{_ALL}{_hash([record.system_prompt, arguments])}")
        return History(hashes, next((n for n, each in enumerate(record.messages) if each.role == "assistant"), None))

    def derived_id(self, known: Callable[[str], list[str] | None] = lambda _: None) -> str:
        """An id that stays as the conversation grows, and that differs for conversations which merely open alike.

        It is the hash up to the agent's first reply. If `known` has another conversation there, it is the hash up to
        the first message where the two differ, and so on. Rows of a data set may differ only in tools or prompt.
        """
        said, tools, rest = _parts(self.hashes)
        at = len(said) - 1 if self.first_reply is None else self.first_reply
        name = said[at]
        while True:
            other, other_tools, other_rest = _parts(known(name) or [])
            fork = next((n for n in range(at + 1, min(len(said), len(other))) if said[n] != other[n]), None)
            if fork is not None:
                name = said[at := fork]
            elif tools and other_tools and tools != other_tools:
                name = _hash([name, tools])
            elif rest and other_rest and rest != other_rest and len(said) == len(other):
                name = _hash([name, rest])
            else:
                return name


def _message_hashes(record: Conversation) -> list[str]:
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


def opening_id(record: Conversation) -> str:
    """A record's own id, or else the one that all conversations which open like it start from."""
    return record.conversation_id or History.of(record).derived_id()


def covers(history: list[str], other: list[str]) -> bool:
    """Whether `history` has every message of `other`."""
    said = _parts(other)[0]
    return history[: len(said)] == said


def _parts(history: list[str]) -> tuple[list[str], str, str]:
    if not history or not history[-1].startswith(_TOOLS):
        return history, "", ""
    tools, _, rest = history[-1].removeprefix(_TOOLS).partition(_ALL)
    return history[:-1], tools, rest


def _hash(value: object) -> str:
    return blake2b(to_json(value), digest_size=10).hexdigest()
