"""What Assay could not take counts against the result. Every such record comes through here.

It is quarantined, and leaves a gap in its conversation, which is then `unjudged`: a missing outcome in its cohort. If
its conversation or its cohort cannot be told, it is counted as unattributed, and an experiment must allow for it.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cached_property

from assay.conversations.intake.attribution import Attribution, attribute, is_mended_form, opening_of
from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.merging import Refused
from assay.conversations.intake.quarantine import Quarantine, Quarantined
from assay.conversations.intake.selection import skip_reason
from assay.conversations.intake.unattributed import (
    Unattributed,
    add_unattributed,
    remove_unattributed,
    unattributed_ids,
)
from assay.conversations.intake.writer import ConversationWriter
from assay.conversations.logs.gaps import Gap
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.naming import derive_id, history_of
from assay.conversations.logs.sources import Unreadable
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation
from assay.conversations.privacy.pseudonyms import ALREADY
from assay.conversations.privacy.redaction import Redactor, redact_label
from assay.conversations.store import FORGOTTEN
from assay.records import digest, now
from assay.storage.users import conversation_key

_IDENTITY = {"conversation_id", "user_id", "assignments", "surface", "model", "prompt_version", "timestamp"}


class Losses:
    def __init__(
        self,
        writer: ConversationWriter,
        redactor: Redactor,
        mapping: FieldMapping,
        stored_form: Callable[[Conversation], Conversation],
    ) -> None:
        """`stored_form` redacts a record, and gives it pseudonyms."""
        self.quarantine = Quarantine(writer.pipeline.store, writer.pipeline.pseudonyms, mapping)
        self._writer, self._store, self._settings = writer, writer.pipeline.store, writer.pipeline.settings
        self._redactor, self._mapping, self._stored_form = redactor, mapping, stored_form

    def unreadable(self, lost: Unreadable) -> IntakeResult:
        found = None if lost.accounted_for else attribute(lost.text, self._mapping, self._redactor)
        if lost.half_written:
            key = self._attach(found, lost.place)[0] if found else ""
            return IntakeResult("skipped", "half_written", key=key)
        kept = self._keep(lost)
        if kept is None:
            return IntakeResult("skipped", FORGOTTEN, count=lost.count)
        key = ""
        if found:
            key, counts_in_cohort = self._attach(found, lost.place)
            if not counts_in_cohort:
                assignments = self._stored_form(found.identity).assignments
                self._count(kept, max(found.conversations, lost.count), assignments)
        return IntakeResult("quarantined", kept.reason, kept.place, key, lost.count)

    def refused(self, lost: Refused) -> IntakeResult:
        record = lost.record
        marked = record.model_copy(update={"user_id": record.user_id and ALREADY + record.user_id})
        kept = self._keep(Unreadable(lost.place, lost.reason, marked.model_dump_json() if lost.keep_text else ""))
        if kept is None:
            return IntakeResult("skipped", FORGOTTEN)
        transcript = self._mark(_identity_of(record), lost.gap) if lost.gap else None
        if record.assignments and not (transcript and _is_in_a_cohort(transcript)):
            self._count(kept, 1, record.assignments)
        return IntakeResult("quarantined", kept.reason, kept.place, _key_of(transcript))

    def recovered(self, record: Quarantined) -> None:
        remove_unattributed(self._store.items, record.id)
        self.quarantine.delete(record)

    def had_loss_at(self, place: str) -> bool:
        return place_key(place) in self._unattributed_by_place

    def clear_mended(self, place: str, record: Conversation) -> None:
        """An unattributed loss has no gap for a record to fill, so it ends when its own line is read."""
        for record_id in self._unattributed_by_place.get(place_key(place), ()):
            if not (lost := self.quarantine.get(record_id)):
                continue
            opens_alike = lost.opening and lost.opening == opening_of(record.messages)
            if opens_alike or is_mended_form(record, lost.text, self._mapping, self._writer.pipeline.pseudonyms):
                self.recovered(lost)

    @cached_property
    def _unattributed_by_place(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for lost in filter(None, map(self.quarantine.get, unattributed_ids(self._store.items))):
            found.setdefault(place_key(lost.place), []).append(lost.id)
        return found

    def _keep(self, lost: Unreadable) -> Quarantined | None:
        return self.quarantine.put(lost, self._redactor, _in_days(self._settings.quarantine_days))

    def _count(self, kept: Quarantined, conversations: int, assignments: dict[str, str]) -> None:
        lost = Unattributed(at=kept.at, conversations=conversations, assignments=assignments)
        add_unattributed(self._store.items, kept.id, lost, _in_days(self._settings.retention_days))

    def _attach(self, found: Attribution, place: str) -> tuple[str, bool]:
        """The key of the conversation that now has a gap, and whether an experiment needs to know no more."""
        gap = found.gap.model_copy(update={"place": place_key(place)})
        for stored in map(self._writer.pipeline.pseudonyms.conversation, found.other_ids):
            if self._transcript(stored):
                self._mark(Conversation(conversation_id=stored), gap)
        identity = self._stored_form(found.identity)
        name = identity.conversation_id or self._derived_id(found)
        if found.identity.user_id and skip_reason(found.identity, "", self._settings) and not self._transcript(name):
            return "", True
        if not name:
            return "", found.outside_experiments
        transcript = self._mark(identity.model_copy(update={"conversation_id": name}), gap)
        return _key_of(transcript), not transcript or _is_in_a_cohort(transcript) or found.outside_experiments

    def _derived_id(self, found: Attribution) -> str | None:
        """For a log without ids: the stored conversation that opens as the lost record did."""
        if not found.opening:
            return None

        def known(name: str) -> list[str] | None:
            return transcript.history if (transcript := self._transcript(name)) else None

        record = found.identity.model_copy(update={"messages": found.opening})
        name = derive_id(record, history_of(record), known)
        return name if self._transcript(name) else None

    def _transcript(self, conversation_id: str | None) -> Transcript | None:
        return self._store.state(conversation_key(conversation_id)).transcript if conversation_id else None

    def _mark(self, identity: Conversation, gap: Gap) -> Transcript | None:
        """None if nothing of the conversation is kept. Its user and cohort are taken only where it has none yet."""

        def change(transcript: Transcript) -> Transcript:
            known = transcript.runs()[0]
            news = {
                "user_id": None if known.user_id else identity.user_id,
                "assignments": {
                    name: variant for name, variant in identity.assignments.items() if name not in known.assignments
                },
                "offset": 0,
            }
            addendum = identity.model_copy(update=news)
            return (transcript.merged(addendum) if addendum.is_addendum else transcript).with_gap(gap)

        return self._writer.edit(identity.conversation_id, change) if identity.conversation_id else None


def place_key(place: str) -> str:
    """The same for a place as it was read, and as the quarantine keeps it."""
    return digest(redact_label(place))[:16]


def _identity_of(record: Conversation) -> Conversation:
    return Conversation(**{name: getattr(record, name) for name in _IDENTITY})


def _is_in_a_cohort(transcript: Transcript) -> bool:
    """An experiment leaves out a conversation that names no user."""
    conversation = transcript.runs()[0]
    return bool(conversation.assignments and conversation.user_id)


def _key_of(transcript: Transcript | None) -> str:
    return conversation_key(transcript.conversation_id) if transcript and transcript.has_content else ""


def _in_days(days: int) -> datetime:
    return now() + timedelta(days=days)
