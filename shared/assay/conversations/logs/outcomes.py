"""What reading a log gives: a record, or why there is none."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from assay.conversations.models import Conversation

SET_ASIDE = {
    "sub_agent": "a sub-agent's, whose user is software",
    "side_call": "a model call beside the conversation, such as one that writes a title",
    "copied": "history that was copied from another conversation",
    "abandoned": "a message that the person edited, retried or undid, or a reply to one",
    "no_bodies": "a model call without its messages; if all are, turn on content capture in the instrumentation",
    "not_a_call": "a span or log record that is no chat with a model",
    "not_a_metric": "a metric that is not true, false or a plain number such as 1250.5",
    "repeat": "a record that repeats another word for word",
    "bookkeeping": "a line of a log that holds no message, or repeats one",
}


class Parsed(NamedTuple):
    place: str
    record: Conversation


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Input that could not be read. `reason` and `place` never hold any of its text."""

    place: str
    reason: str
    text: str = ""
    half_written: bool = False
    """The last line of a log that is still being written, which is normal."""
    accounted_for: bool = False
    """The reader has marked its conversation as incomplete, or knows that it held no message."""
    ends_file: bool = False
    """The rest of the file cannot be read. If it is a table, any of its conversations may lack rows."""


@dataclass(frozen=True, slots=True)
class SetAside:
    """Input that was understood, and is no part of a conversation. `reason` is a key of `SET_ASIDE`."""

    reason: str
    count: int = 1


Read = Parsed | Unreadable | SetAside
Reads = Iterator[Read]
