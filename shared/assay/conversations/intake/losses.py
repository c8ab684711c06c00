"""What Assay could not take counts against the result. Every such record comes through here.

It is quarantined, and leaves a gap in its conversation, which is then `unjudged`: a missing outcome in its cohort. If
its conversation or its cohort cannot be told, it is counted as unattributed, and an experiment must allow for it.
"""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

from pydantic import BaseModel

from assay.conversations.intake.attribution import Attribution, attribute, is_mended_form, opening_of
from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.incoming import Incoming, Preparer
from assay.conversations.intake.quarantine import Quarantined, blob_of, quarantine, quarantined_records
from assay.conversations.intake.writer import ConversationWriter
from assay.conversations.logs.gaps import Gap
from assay.conversations.logs.outcomes import Unreadable
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import SLICES, Conversation
from assay.conversations.privacy.pseudonyms import ALREADY
from assay.conversations.privacy.redaction import redact_label
from assay.conversations.store import FORGOTTEN
from assay.records import Record, digest
from assay.storage.ports import Items, Partition
from assay.storage.users import conversation_key


class Unattributed(Record):
    """It holds no text and no id, so it outlives the quarantine, and lasts as long as the verdicts do."""

    at: datetime
    conversations: int = 1
    assignments: dict[str, str] = {}
    """Empty if it may have been in any cohort."""


UNATTRIBUTED = Partition("unattributed", Unattributed)
"""By the id of the quarantined record."""


def unattributed(items: Items) -> Iterator[Unattributed]:
    return UNATTRIBUTED.all(items)


class Lost(BaseModel):
    """An unreadable record, redacted."""

    kept: Quarantined
    attribution: Attribution | None
    half_written: bool

    @staticmethod
    def of(unreadable: Unreadable, preparer: Preparer) -> "Lost":
        return Lost(
            kept=Quarantined.of(unreadable, preparer),
            attribution=None if unreadable.accounted_for else attribute(unreadable.text, preparer),
            half_written=unreadable.half_written,
        )

    def result(self, key: str = "") -> IntakeResult:
        if self.half_written:
            return IntakeResult("skipped", "half_written", key=key)
        return IntakeResult("quarantined", self.kept.reason, self.kept.place, key)


class Losses:
    def __init__(self, writer: ConversationWriter, preparer: Preparer) -> None:
        self._writer, self._store, self._preparer = writer, writer.pipeline.store, preparer

    def unreadable(self, lost: Lost) -> IntakeResult:
        kept, found = lost.kept, lost.attribution
        if not (lost.half_written or quarantine(self._store, kept)):
            return IntakeResult("skipped", FORGOTTEN)
        key, counts_in_cohort = self._attach(found, kept.place) if found else ("", True)
        if found and not (counts_in_cohort or lost.half_written):
            self._count(kept, found.conversations, found.identity.record.assignments)
        return lost.result(key)

    def refused(
        self, place: str, reason: str, record: Conversation, gap: Gap | None, *, keep_text: bool
    ) -> IntakeResult:
        """For a record that was read and redacted. It has a `gap` if its conversation is incomplete without it."""
        marked = record.model_copy(update={"user_id": record.user_id and ALREADY + record.user_id})
        kept = Quarantined.of(Unreadable(place, reason, marked.model_dump_json() if keep_text else ""), self._preparer)
        if not quarantine(self._store, kept):
            return IntakeResult("skipped", FORGOTTEN)
        transcript = self._mark(record.conversation_id, record, gap) if gap and record.conversation_id else None
        if record.assignments and not (transcript and _is_in_a_cohort(transcript)):
            self._count(kept, 1, record.assignments)
        return IntakeResult("quarantined", kept.reason, kept.place, _key_of(transcript))

    def recovered(self, kept: Quarantined) -> None:
        UNATTRIBUTED.delete(self._store.items, kept.id)
        self._store.blobs.delete(blob_of(kept.id))

    def quarantined_at(self, place: str) -> list[str]:
        """The ids of the quarantined records from this place."""
        return self._quarantined_by_place.get(place_key(place), []) if self._quarantined_by_place else []

    def clear_mended(self, incoming: Incoming) -> None:
        """A record leaves quarantine when its own line is read. That also ends a loss that has no gap to fill."""
        for kept in quarantined_records(self._store.blobs, self.quarantined_at(incoming.place)):
            opens_alike = kept.opening and kept.opening == opening_of(incoming.record.messages)
            if opens_alike or is_mended_form(incoming.record, kept.text, self._preparer):
                self.recovered(kept)

    @cached_property
    def _quarantined_by_place(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for kept in quarantined_records(self._store.blobs):
            found.setdefault(place_key(kept.place), []).append(kept.id)
        return found

    def _count(self, kept: Quarantined, conversations: int, assignments: dict[str, str]) -> None:
        """The same quarantined record counts once, however often it is sent."""
        lost = Unattributed(at=kept.at, conversations=conversations, assignments=assignments)
        UNATTRIBUTED.add(self._store.items, kept.id, lost, self._writer.expiry())

    def _attach(self, found: Attribution, place: str) -> tuple[str, bool]:
        """The key of the conversation that now has a gap, and whether an experiment needs to know no more."""
        gap, identity = found.gap.model_copy(update={"place": place_key(place)}), found.identity.record
        for other in found.other_ids:
            if self._writer.state(other).transcript:
                self._mark(other, Conversation(), gap)
        self._store.add_spelling(found.identity.caseless_user, identity.user_id)
        name = identity.conversation_id
        if not name and found.opening and (opens_alike := self._writer.derived(found.opening)).state.transcript:
            name = opens_alike.conversation_id
        if identity.user_id and found.identity.left_out and not (name and self._writer.state(name).transcript):
            return "", True
        if not name:
            return "", found.outside_experiments
        transcript = self._mark(name, identity, gap)
        return _key_of(transcript), not transcript or _is_in_a_cohort(transcript) or found.outside_experiments

    def _mark(self, conversation_id: str, lost: Conversation, gap: Gap) -> Transcript | None:
        """None if nothing of the conversation is kept. Its user and cohort are taken only where it has none yet."""

        def change(transcript: Transcript) -> Transcript:
            known = transcript.runs()[0]
            addendum = Conversation(
                **{name: getattr(lost, name) for name in (*SLICES, "timestamp")},
                user_id=None if known.user_id else lost.user_id,
                assignments={name: each for name, each in lost.assignments.items() if name not in known.assignments},
            )
            return (transcript.merged(addendum) if addendum.is_addendum else transcript).with_gap(gap)

        return self._writer.edit(conversation_id, change)


def place_key(place: str) -> str:
    """The same for a place as it was read, and as the quarantine keeps it."""
    return digest(redact_label(place))[:16]


def _is_in_a_cohort(transcript: Transcript) -> bool:
    """An experiment leaves out a conversation that names no user."""
    conversation = transcript.runs()[0]
    return bool(conversation.assignments and conversation.user_id)


def _key_of(transcript: Transcript | None) -> str:
    return conversation_key(transcript.conversation_id) if transcript and transcript.has_content else ""
