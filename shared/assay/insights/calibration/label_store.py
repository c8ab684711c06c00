"""What people said about conversations. Each row is its user's: it expires with the verdict, and `forget` erases it."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from statistics import mode
from typing import Literal

from pydantic import Field

from assay.conversations.judging.models import Finding, Verdict
from assay.conversations.store import DISPUTES, LABELS, ConversationStore, Head
from assay.parallel import in_order
from assay.records import Record, digest, now
from assay.runtime import Runtime
from assay.storage.ports import Partition
from assay.storage.users import conversation_key

MAX_NOTE = 40_000
"""More than a spreadsheet's cell holds."""


class Remark(Record):
    conversation_id: str
    user_id: str | None = None
    """The pseudonym of the conversation's user, which the store fills in."""
    reviewer: str = ""
    at: datetime = Field(default_factory=now)
    note: str = ""


class Label(Remark):
    """One reviewer's answers on a whole conversation."""

    answers: dict[str, bool]
    """By signal or dimension. A question that the reviewer could not answer is absent."""
    batch: str = ""
    """The file or the queue that it came from."""
    sample: str | None = None
    revision: int | None = None
    """Of the conversation as it was labelled, which the store fills in. None if that is not known."""


_LABELS = Partition(LABELS, Label)


class Dispute(Remark):
    """A finding that a person holds to be wrong, or one that the judge missed.

    People dispute what catches their eye, so disputes are no random sample, and they change no verdict and no rate.
    """

    judge_version: str
    kind: Literal["wrong", "missed"]
    dimension: str
    message: int
    quote: str
    occurrence: int | None = None
    """For words that a person selected: which of the message's equal passages, from 0."""

    @property
    def id(self) -> str:
        place = (self.dimension, self.message, self.quote)
        return digest(self.judge_version, self.kind, *place, self.reviewer, *filter(None, [self.occurrence]))

    @property
    def finding(self) -> Finding:
        """What a `missed` dispute adds."""
        return Finding(dimension=self.dimension, message=self.message, quote=self.quote, summary=self.note)

    def is_against(self, finding: Finding, verdict: Verdict) -> bool:
        """It stays with its finding under a later judge, which may quote other words of the same message."""
        place = (self.dimension, self.message)
        if self.kind != "wrong" or place != (finding.dimension, finding.message):
            return False
        there = [each for each in (*verdict.findings, *verdict.minor) if (each.dimension, each.message) == place]
        return finding.quote == self.quote or (self.judge_version != verdict.judge_version and len(there) == 1)


_DISPUTES = Partition(DISPUTES, Dispute)


class LabelStore:
    def __init__(self, runtime: Runtime) -> None:
        self._items = runtime.items
        self._conversations = ConversationStore(runtime.blobs, runtime.items)
        self._workers = runtime.host.io_workers
        self._retention = timedelta(days=runtime.settings.conversations.retention_days)

    def labels(self, key: str = "") -> list[Label]:
        """Each reviewer's last label of each conversation, or of the one with this key. The oldest first."""
        return last_of_each(self.every_label(key))

    def every_label(self, key: str = "") -> list[Label]:
        """A conversation that was in two batches has a label from each."""
        return list(_LABELS.all(self._items, key))

    def still_valid(self, labels: Iterable[Label]) -> list[Label]:
        """Less those whose conversation has grown since: the judge has read more of it than the person did."""

        def if_valid(label: Label) -> Label | None:
            head = self._conversations.head(conversation_key(label.conversation_id)) if label.revision else None
            return None if head and head.revision != label.revision else label

        return list(filter(None, in_order(if_valid, labels, self._workers)))

    def disputes(self, key: str = "") -> list[Dispute]:
        """The oldest first."""
        return sorted(_DISPUTES.all(self._items, key), key=lambda each: each.at)

    def add_label(self, label: Label) -> bool:
        """False if the reviewer has a label of this conversation in this batch already."""
        head, expires = self._head_and_expiry(label)
        owned = label.model_copy(update={"user_id": head and head.user, "revision": head and head.revision})
        return _LABELS.add(self._items, _label_key(label), owned, expires)

    def change_note(self, label: Label, note: str) -> None:
        def change(stored: Label | None) -> Label | None:
            return stored.model_copy(update={"note": note}) if stored else None

        _LABELS.update(self._items, _label_key(label), change, self._head_and_expiry(label)[1])

    def add_dispute(self, dispute: Dispute) -> None:
        """It replaces the same reviewer's earlier word on the same finding."""
        head, expires = self._head_and_expiry(dispute)
        owned = dispute.model_copy(update={"user_id": head and head.user})
        _DISPUTES.put(self._items, f"{conversation_key(dispute.conversation_id)}/{dispute.id}", owned, expires)

    def remove_dispute(self, dispute: Dispute) -> None:
        _DISPUTES.delete(self._items, f"{conversation_key(dispute.conversation_id)}/{dispute.id}")

    def _head_and_expiry(self, remark: Remark) -> tuple[Head | None, datetime]:
        """A file may label a conversation that has yet to arrive."""
        head = self._conversations.head(conversation_key(remark.conversation_id))
        return head, (head and head.expires) or now() + self._retention


def _label_key(label: Label) -> str:
    return f"{conversation_key(label.conversation_id)}/{label.batch}/{digest(label.reviewer.casefold())}"


def last_of_each(labels: Iterable[Label]) -> list[Label]:
    in_time = sorted(labels, key=lambda each: each.at)
    last = {(each.conversation_id, each.reviewer.casefold()): each for each in in_time}
    return sorted(last.values(), key=lambda each: each.at)


def votes(labels: Iterable[Label]) -> dict[str, dict[str, list[bool]]]:
    """By conversation and question, each reviewer's answer."""
    found: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for label in labels:
        for metric, answer in label.answers.items():
            found[label.conversation_id][metric].append(answer)
    return found


def majority(labels: Iterable[Label]) -> dict[str, dict[str, bool]]:
    """In a tie the first answer stands. Leaving ties out would drop the hard cases, and flatter the judge."""
    # `mode` gives the first that it meets of the commonest.
    return {name: {metric: mode(each) for metric, each in said.items()} for name, said in votes(labels).items()}
