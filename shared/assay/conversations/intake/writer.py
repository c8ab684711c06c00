"""Stores a conversation's new state, and sees that its verdict follows."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from assay.conversations.intake.selection import awaits_selection
from assay.conversations.intake.tickets import Queue, Ticket, quiet_until
from assay.conversations.logs.naming import History
from assay.conversations.logs.transcript import Transcript
from assay.conversations.pipeline import Pipeline
from assay.conversations.store import Head, StoredConversation
from assay.records import now
from assay.storage.ports import contended, tries
from assay.storage.users import conversation_key

_CLOCK_SKEW = 5


class Destination(NamedTuple):
    conversation_id: str
    state: StoredConversation
    history: list[str]
    """The record's, if the id is derived."""


@dataclass
class ConversationWriter:
    pipeline: Pipeline
    queue: Queue
    retry: bool = False
    """Whether a repeated record gives the judge another try at what it failed on."""

    def state(self, conversation_id: str) -> StoredConversation:
        return self.pipeline.store.state(conversation_key(conversation_id))

    def derived(self, history: History) -> Destination:
        """The conversation that a record without an id continues or begins."""
        state = cache(self.state)
        name = history.derived_id(lambda name: known.history if (known := state(name).transcript) else None)
        return Destination(name, state(name), history.hashes)

    def expiry(self) -> datetime:
        return now() + timedelta(days=self.pipeline.settings.retention_days)

    def commit(self, state: StoredConversation, transcript: Transcript, *, addendum: bool = False) -> Head | None:
        """Store a conversation as it now stands. None means that another writer came first.

        If nothing has changed, this still does what a crash may have left undone. An `addendum`, such as late metrics,
        never has a conversation that has its verdict judged again.
        """
        store, before = self.pipeline.store, state.transcript
        change = transcript.changes(before)
        revised = bool(change) and (_differs_for_judging(before, transcript) or self._changes_judge(before, transcript))
        head = store.write(state, transcript, change, self.expiry(), revised=revised) if change else state.head
        if head is None or head.tombstone:
            return head
        if before and not (revised and _same_labels(before, transcript) and transcript.has_content):
            store.align_verdicts(state.key)
        if not transcript.has_content or awaits_selection(transcript, self.pipeline.settings):
            return head
        if revised or not self._settled(state.key, head, addendum):
            if not (revised and self._still_pending(state, head)):
                self.pipeline.record(transcript.runs()[0], head, "pending")
            just_ended = transcript.ended and not (before and before.ended)
            self._send_ticket(state.key, head, transcript, is_news=revised or just_ended)
        return head

    def edit(self, conversation_id: str, change: Callable[[Transcript], Transcript]) -> Transcript | None:
        """Change a conversation, or an empty one if there is none. None if it has a tombstone."""
        for _ in tries():
            state = self.state(conversation_id)
            if state.head and state.head.tombstone:
                return None
            before = state.transcript or Transcript(conversation_id=conversation_id)
            transcript = change(before)
            if state.transcript is None and not transcript.changes(before):
                return transcript
            if head := self.commit(state, transcript, addendum=True):
                return None if head.tombstone else transcript
        raise contended("a conversation")

    def _changes_judge(self, before: Transcript | None, after: Transcript) -> bool:
        """As when only a later record names the prompt."""
        if not (before and after.has_content) or before.label("prompt_version") == after.label("prompt_version"):
            return False
        first, second = (self.pipeline.judge_for(each.runs()[0].prompt_id) for each in (before, after))
        return first is not second

    def _settled(self, key: str, head: Head, addendum: bool) -> bool:
        if not addendum:
            return self.pipeline.settled(key, head, retry=self.retry)
        rows = (self.pipeline.verdicts.row(judge.version, key) for judge in self.pipeline.verdicts.versions())
        return any(row and row.revision >= head.revision and row.status != "pending" for row in rows)

    def _still_pending(self, state: StoredConversation, head: Head) -> bool:
        """Within a quiet period no judge is at work, so a pending verdict need not be written for each new message."""
        if not (state.head and state.transcript and head.segments):
            return False
        due = quiet_until(state.head, state.transcript, self.pipeline.settings.quiet_seconds)
        row = self.pipeline.current_row(state.key) if now().timestamp() + _CLOCK_SKEW <= due else None
        return row is not None and row.status == "pending"

    def _send_ticket(self, key: str, head: Head, transcript: Transcript, *, is_news: bool) -> None:
        quiet = self.pipeline.settings.quiet_seconds
        wait = 0 if transcript.ended and transcript.first_missing() is None else quiet
        ticket = Ticket(key=key, revision=head.revision, not_before=time.time() + wait, retry=self.retry)
        # A repeat's ticket only guards against a crash. Held back, it finds the verdict there and costs no call.
        self.queue.send(ticket, wait if is_news else quiet)


def _differs_for_judging(before: Transcript | None, after: Transcript) -> bool:
    """A cohort counts, since it decides which judges give a verdict. Metrics and a late user do not."""
    if before is None or before.has_content != after.has_content:
        return True
    if len(before.by_position()) != len(after.by_position()):
        return True
    return before.content_key() != after.content_key() or before.runs()[0].assignments != after.runs()[0].assignments


def _same_labels(before: Transcript, after: Transcript) -> bool:
    """Whether the user, cohort and metrics that an earlier verdict gives still hold."""
    return (before.labels, before.cohorts, before.own_metrics) == (after.labels, after.cohorts, after.own_metrics)
