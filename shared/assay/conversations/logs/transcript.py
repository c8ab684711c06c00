"""Puts a conversation together from records that may be repeated, reordered, trimmed, whole or incremental.

A transcript keeps what each record showed, and `assembly` works out the conversation from that. So the same records
end in the same conversation in any order, provided that they have offsets, have times or repeat the history.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import Field
from pydantic_core import from_json, to_json

from assay.conversations.logs import claims
from assay.conversations.logs.assembly import Assembly, assemble
from assay.conversations.logs.claims import IDENTITY_LABELS, CohortClaims, Label, Metric, assignments_in
from assay.conversations.logs.continuation import goes_on, says_more
from assay.conversations.logs.gaps import Gap
from assay.conversations.logs.views import CallSetup, MessagePool, View, with_setup
from assay.conversations.models import Conversation, Incompleteness
from assay.core.messages import Message
from assay.records import FORMAT_VERSION, Record, digest

NO_MESSAGES = "no message bodies"
MISSING = "some messages have not arrived"
INCOMPLETE = {
    "no_bodies": NO_MESSAGES,
    "moved": "some messages were moved to S3 and not fetched",
    "unreadable": "some messages could not be read",
    "continued": "it continues a response that is not in the log",
    "no_replies": "the log has none of the agent's replies",
    "second_user": "it goes on under another user_id, whose messages are in quarantine",
    "start_dropped": "a span lost its first messages; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT in the application",
    "end_dropped": "a span lost its last messages; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT (or _EVENT_COUNT_LIMIT)",
}
"""With `MISSING`, the reasons for being unjudged that only another record can cure."""

_CONFLICT = (
    "conflict: other messages have this conversation_id under another cohort. Give each run its own ids or, if the "
    "first cohort is wrong, correct it with: assay conversations assign ID EXPERIMENT=VARIANT"
)
_GROWING = ("messages", "views", "setups", "history", "gaps")


class Transcript(Record):
    conversation_id: str
    timestamp: datetime | None = None
    ended: bool = False
    labels: dict[str, Label] = Field(default_factory=dict)
    own_metrics: dict[str, Metric] = Field(default_factory=dict)
    cohorts: CohortClaims = Field(default_factory=CohortClaims)
    gaps: list[Gap] = Field(default_factory=list)
    ended_by_addendum: bool = False
    """If so, `ended` does not show that the record with the last messages has been read."""
    inherited: int = 0
    """For a fork, how many of its first messages are its parent's."""
    forks: list[str] = Field(default_factory=list)
    setups: list[CallSetup] = Field(default_factory=list)
    history: list[str] = Field(default_factory=list)
    """For a derived id: the `History.hashes` of the longest record."""
    views: list[View] = Field(default_factory=list)
    messages: list[Message] = Field(default_factory=list)
    """What the views point into. The conversation itself is `runs()`."""

    def merged(self, record: Conversation, history: list[str] | None = None) -> "Transcript":
        if self.refusal(record):
            return self.replaced(cohorts=self.cohorts.refusing(self._assignments(), record.assignments))
        labels, pool = claims.with_labels(self.labels, record), self.pool.copy()
        merged = self.replaced(
            timestamp=min(filter(None, (self.timestamp, record.timestamp)), default=None),
            labels=labels,
            own_metrics=claims.with_metrics(self.own_metrics, record),
            cohorts=self.cohorts.noting(assignments_in(labels), assignments_in(self.labels), record.assignments),
            history=max(self.history, history or [], key=len),
            **({} if record.is_addendum else self._views_with(record, pool)),
        )
        if record.ended:
            merged.ended_by_addendum = record.is_addendum and (self.ended_by_addendum or not self.ended)
            merged.ended = True
        merged.pool = pool  # Indexing it again for each record would take quadratic time.
        return merged

    def replaced(self, **changes: Any) -> "Transcript":
        """Unlike `model_copy`, this leaves behind what was worked out from the old fields."""
        fields = {name: getattr(self, name) for name in Transcript.model_fields} | changes
        fields["format_version"] = FORMAT_VERSION
        return Transcript.model_construct(**fields)

    def label(self, name: str) -> Any:
        return self.labels[name].value if name in self.labels else getattr(self.assembly.setup, name, None) or None

    def system_prompts(self) -> list[str]:
        """All that are stored, the calls' included."""
        stated = [self.labels["system_prompt"].value] if "system_prompt" in self.labels else []
        return stated + [each.system_prompt for each in self.setups if each.system_prompt]

    @cached_property
    def pool(self) -> MessagePool:
        return MessagePool(self.messages)

    @cached_property
    def assembly(self) -> Assembly:
        return assemble(self.messages, self.views, self.setups, all_whole=bool(self.history))

    @property
    def has_content(self) -> bool:
        """False while there is nothing to give a verdict on: only metrics or identity, or a fork's copied history."""
        if self.inherited:
            return any(each.role != "system" for each in self.by_position().values())
        if self.gaps and self._assignments():
            return True  # It is a missing outcome in its cohort.
        return any(view.ranges or view.incomplete or not view.call for view in self.views)

    @cached_property
    def incompleteness(self) -> Incompleteness | None:
        """Why messages are absent, be it that a record said so or that one was lost."""
        held, has_last_record = self.assembly.by_position, self.ended and not self.ended_by_addendum
        unfilled = (gap for gap in self.gaps if not gap.is_filled(held, self.views, has_last_record=has_last_record))
        return self.assembly.incomplete or next((gap.reason for gap in unfilled), None)

    def by_position(self) -> dict[int, Message]:
        """The messages that have arrived, in order."""
        if not self.inherited:
            return self.assembly.by_position
        note = Message(role="system", content="This continues another conversation, whose messages are not shown.")
        return dict(enumerate([note, *list(self.assembly.by_position.values())[self.inherited :]]))

    def runs(self) -> list[Conversation]:
        """The unbroken stretches of messages. A complete conversation is one, at offset 0."""
        by_position = self.by_position()
        stretches: list[tuple[int, list[Message]]] = []
        for position, message in by_position.items():
            if position - 1 not in by_position:
                stretches.append((position, []))
            stretches[-1][1].append(message)
        fields = {name: value for name in (*IDENTITY_LABELS, *CallSetup.model_fields) if (value := self.label(name))}
        fields |= {"conversation_id": self.conversation_id, "timestamp": self.timestamp, "ended": self.ended}
        fields |= {"assignments": self._assignments(), "metrics": self.metrics()}
        return [
            Conversation(**fields, incomplete=self.incompleteness, offset=offset, messages=messages)
            for offset, messages in stretches or [(0, [])]
        ]

    def first_missing(self) -> int | None:
        """The position of the first message that has not arrived, though a later one has."""
        return next((number for number, at in enumerate(self.assembly.by_position) if number != at), None)

    def incomplete(self) -> str | None:
        """Why the conversation cannot be judged as it is."""
        if self.first_missing() is not None:
            return MISSING
        if self.incompleteness:
            return INCOMPLETE[self.incompleteness]
        said = (each for each in self.by_position().values() if each.role != "system")
        return None if any(each.content.strip() or each.tool_calls for each in said) else NO_MESSAGES

    def content_key(self) -> str:
        """Changes when what the judge is shown changes, and not for metrics or a late user."""
        shown = [list(self.by_position().items()), self.label("system_prompt"), self.label("tools")]
        return digest(to_json(shown).decode(), bool(self._assignments()), self.incomplete())

    def metrics(self) -> dict[str, bool | float]:
        """The application's own values, over those that follow from the log."""
        turns = sum(each.role == "user" for each in self.by_position().values())
        derived = self.assembly.usage | ({"turns": float(turns)} if turns else {})
        return derived | {name: claim.value for name, claim in sorted(self.own_metrics.items())}

    def conflicts(self) -> dict[str, list[str]]:
        """For each experiment in which records disagree, the variant that stands and then the others."""
        return {
            experiment: sorted(variants, key=lambda variant: variant != self._assignments()[experiment])
            for experiment, variants in self.cohorts.claimed.items()
            if experiment not in self.cohorts.corrections
        }

    def corrected(self, assignments: Mapping[str, str]) -> "Transcript":
        """With a person's word on the cohort, which no record overrides."""
        corrections = self.cohorts.corrections | dict(assignments)
        return self.replaced(cohorts=self.cohorts.model_copy(update={"corrections": corrections}))

    def refusal(self, record: Conversation) -> str | None:
        """Why the messages of a record cannot be taken: they are another run's, under the same id."""
        rivals = claims.rivals(self._assignments(), record.assignments)
        if not rivals or (record.messages and not says_more(record, self.assembly.by_position)):
            return None
        refused_before = any(variant in self.cohorts.refused.get(name, []) for name, variant in rivals.items())
        # A record that goes on with the conversation is taken, under the first cohort.
        return _CONFLICT if refused_before or not goes_on(record, self.assembly.by_position, ended=self.ended) else None

    def with_gap(self, gap: Gap) -> "Transcript":
        """The one way to note that a record was lost. The conversation is not judged until others make up for it."""
        return self if gap in self.gaps else self.replaced(gaps=[*self.gaps, gap])

    def without_gaps_at(self, place: str, offset: int) -> "Transcript":
        """For when the record at this place has been read after all."""
        kept = [gap for gap in self.gaps if gap.place != place or gap.offset not in (0, offset)]
        return self if kept == self.gaps else self.replaced(gaps=kept)

    def call_record(self, call_id: str) -> Conversation | None:
        """A model call as it was merged, but without identity."""
        for view in self.views:
            if view.shows(call_id) and view.setup is not None:
                messages, setup = view.among(self.messages), dict(self.setups[view.setup])
                return Conversation(
                    **setup, timestamp=view.timestamp, messages=messages, incomplete=view.incomplete, call=view.call
                )
        return None

    def without_call(self, call_id: str) -> "Transcript":
        """For a call that turned out to be a sub-agent's, or another conversation's. None of its text stays."""
        pool = MessagePool()
        kept = [view for view in self.views if not view.shows(call_id)]
        if len(kept) == len(self.views):
            return self
        if not kept and self.history:
            return Transcript(conversation_id=self.conversation_id, gaps=self.gaps)
        views = [view.model_copy(update={"ranges": pool.add(view.among(self.messages))}) for view in kept]
        history = self.history[: max(view.size for view in kept)] if kept else []
        return self.replaced(messages=pool.messages, views=views, setups=self.setups if kept else [], history=history)

    def changes(self, before: "Transcript | None") -> bytes:
        """One line of JSON, with which `replay` gets from `before` to this. It is empty if nothing changed."""
        change: dict[str, Any] = {}
        for name in Transcript.model_fields:
            now, old = getattr(self, name), getattr(before, name, None)
            if before is not None and now == old:
                continue
            if name in _GROWING and old and now[: len(old)] == old:
                change[f"+{name}"] = now[len(old) :]
            elif name == "labels" and old and now.keys() >= old.keys():
                change["+labels"] = {label: claim for label, claim in now.items() if old.get(label) != claim}
            else:
                change[name] = now
        return to_json(change) + b"\n" if change.keys() - {"format_version"} else b""

    @staticmethod
    def replay(lines: Iterable[bytes]) -> "Transcript":
        """The first line may also be a whole transcript."""
        fields: dict[str, Any] = {}
        for line in lines:
            for name, value in from_json(line).items():
                if name == "+labels":
                    fields["labels"] |= value
                elif name.startswith("+"):
                    fields[name[1:]] += value
                else:
                    fields[name] = value
        return Transcript.model_validate(fields)

    def _assignments(self) -> dict[str, str]:
        return assignments_in(self.labels) | self.cohorts.corrections

    def _views_with(self, record: Conversation, pool: MessagePool) -> dict[str, Any]:
        setups, setup = with_setup(self.setups, record) if record.call else (self.setups, None)
        views = alike = self.views
        if record.messages:
            ends = {at + 1 for at in pool.places(record.messages[-1])}
            alike = [view for view in views if view.ranges and view.ranges[-1][1] in ends] if ends else []
        if any(view.is_of(record, self.messages) for view in alike):
            return {"setups": setups}
        if record.call and record.call.kind == "fragment":
            # It comes again each time that more of its messages have arrived.
            views = [each for each in views if not (each.call and each.call.id == record.call.id)]
        return {"setups": setups, "views": [*views, View.of(record, pool, setup)], "messages": pool.messages}
