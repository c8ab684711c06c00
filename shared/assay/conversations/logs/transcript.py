"""Puts a conversation together from records that may be repeated, reordered, trimmed, whole or incremental.

A transcript keeps what each record showed, and `assembly` works out the conversation from that. So the same records
end in the same conversation in any order, provided that they have offsets, have times or repeat the history.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import Field
from pydantic_core import from_json, to_json

from assay.conversations.logs.assembly import Assembly, assemble
from assay.conversations.logs.cohorts import CohortClaims
from assay.conversations.logs.gaps import Gap
from assay.conversations.logs.views import CallSetup, MessagePool, View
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

_IDENTITY = ("user_id", "surface", "prompt_version", "forked_from")
_COHORT = "assignments."
_GROWING = ("messages", "views", "setups", "history", "gaps")
_LAST = 10**9
_MOST_METRICS = 96  # A conversation holds 100, with the four that are derived.


class Label(NamedTuple):
    """A value, after the rank of the record that gave it."""

    offset: int
    order: int
    value: Any


class Metric(NamedTuple):
    """A value, after the time and the last position of the record that gave it."""

    seconds: float
    end: int
    value: bool | float


class Transcript(Record):
    conversation_id: str
    timestamp: datetime | None = None
    ended: bool = False
    labels: dict[str, Label] = Field(default_factory=dict)
    """The earliest record's stands, so a cohort cannot drift."""
    own_metrics: dict[str, Metric] = Field(default_factory=dict)
    """The latest stands."""
    cohorts: CohortClaims = Field(default_factory=CohortClaims)
    gaps: list[Gap] = Field(default_factory=list)
    ended_by_addendum: bool = False
    """If so, `ended` does not show that the record with the last messages has been read."""
    inherited: int = 0
    """For a fork, how many of its first messages are its parent's."""
    forks: list[str] = Field(default_factory=list)
    setups: list[CallSetup] = Field(default_factory=list)
    history: list[str] = Field(default_factory=list)
    """For a derived id: `history_of` the longest record."""
    views: list[View] = Field(default_factory=list)
    messages: list[Message] = Field(default_factory=list)
    """What the views point into. The conversation itself is `runs()`."""

    def merged(self, record: Conversation, history: list[str] | None = None) -> "Transcript":
        if self.refusal(record):
            return self.replaced(cohorts=self.cohorts.refusing(self._assignments(), record.assignments))
        labels = self._labels_with(record)
        standing = {name: labels[_COHORT + name].value for name in record.assignments if _COHORT + name in labels}
        pool = self.pool.copy()
        merged = self.replaced(
            timestamp=min(filter(None, (self.timestamp, record.timestamp)), default=None),
            ended=self.ended or record.ended,
            ended_by_addendum=record.is_addendum and (self.ended_by_addendum or not self.ended)
            if record.ended
            else self.ended_by_addendum,
            labels=labels,
            own_metrics=self._metrics_with(record),
            cohorts=self.cohorts.noting(standing, self._assignments(corrected=False), record.assignments),
            history=max(self.history, history or [], key=len),
            **({} if record.is_addendum else self._views_with(record, pool)),
        )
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
        fields = {name: value for name in (*_IDENTITY, *CallSetup.model_fields) if (value := self.label(name))}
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
        said = (
            each.content.strip() or each.tool_calls for each in self.by_position().values() if each.role != "system"
        )
        return None if any(said) else NO_MESSAGES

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
        return self.cohorts.conflicts(self._assignments())

    def corrected(self, assignments: Mapping[str, str]) -> "Transcript":
        """With a person's word on the cohort, which no record overrides."""
        return self.replaced(cohorts=self.cohorts.correcting(assignments))

    def refusal(self, record: Conversation) -> str | None:
        """Why the messages of a record cannot be taken: they are another run's, under the same id."""
        return self.cohorts.refusal(self._assignments(), record, lambda: self.assembly.by_position, ended=self.ended)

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
                return Conversation(
                    **dict(self.setups[view.setup]),
                    timestamp=view.timestamp,
                    messages=view.among(self.messages),
                    incomplete=view.incomplete,
                    call=view.call,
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

    def _assignments(self, *, corrected: bool = True) -> dict[str, str]:
        stated = {
            name.removeprefix(_COHORT): claim.value
            for name, claim in sorted(self.labels.items())
            if name.startswith(_COHORT)
        }
        return stated | self.cohorts.corrections if corrected else stated

    def _labels_with(self, record: Conversation) -> dict[str, Label]:
        milliseconds = int(record.timestamp.timestamp() * 1000) if record.timestamp else 0
        if not record.messages and not record.call:
            rank = (_LAST, milliseconds)
        else:
            rank = (record.offset, (milliseconds if record.call else 0) or record.offset + len(record.messages))
        # A call's model, prompt and tools stay with the call, which may prove to be no part of the conversation.
        stated = {
            name: getattr(record, name) for name in (*_IDENTITY, *([] if record.call else CallSetup.model_fields))
        }
        labels = dict(self.labels)
        for name, value in (stated | {_COHORT + name: variant for name, variant in record.assignments.items()}).items():
            if value and (name not in labels or _takes_over(name, Label(*rank, value), labels[name])):
                labels[name] = Label(*rank, value)
        return labels

    def _metrics_with(self, record: Conversation) -> dict[str, Metric]:
        seconds = record.timestamp.timestamp() if record.timestamp else 0
        end = record.offset + len(record.messages) if record.messages and not record.call else _LAST
        metrics = dict(self.own_metrics)
        for name, value in record.metrics.items():
            if name not in metrics and len(metrics) >= _MOST_METRICS:
                continue
            known_seconds, known_end, _ = metrics.get(name, (0, 0, 0))
            is_later = seconds > known_seconds if seconds and known_seconds else False
            is_earlier = 0 < seconds < known_seconds
            if is_later or (not is_earlier and end >= known_end):
                metrics[name] = Metric(seconds, end, value)
        return metrics

    def _views_with(self, record: Conversation, pool: MessagePool) -> dict[str, Any]:
        setups, number = self.setups, None
        if record.call:
            setup = CallSetup(model=record.model, system_prompt=record.system_prompt, tools=record.tools)
            number = next((at for at, known in enumerate(setups) if known.resembles(setup)), len(setups))
            if number < len(setups):
                # A call's first recording need not name its model or its tools.
                known = setups[number]
                setup = CallSetup(**{name: value or getattr(setup, name) for name, value in known})
            setups = [*setups[:number], setup, *setups[number + 1 :]]
        view = View(
            ranges=[],
            offset=record.offset,
            prompt_messages=record.prompt_messages,
            timestamp=record.timestamp,
            call=record.call,
            setup=number,
            incomplete=record.incomplete,
        )
        for known_view in self._views_ending_like(record):
            if known_view.offset == view.offset and known_view.timestamp == view.timestamp:
                same = (known_view.size, known_view.call, known_view.incomplete)
                if same == (len(record.messages), view.call, view.incomplete) and (
                    known_view.among(self.messages) == record.messages
                ):
                    return {"setups": setups}
        views = self.views
        view.ranges = pool.add(record.messages)
        if record.call and record.call.kind == "fragment":
            # It comes again each time that more of its messages have arrived.
            views = [each for each in views if not (each.call and each.call.id == record.call.id)]
        return {"setups": setups, "messages": pool.messages, "views": [*views, view]}

    def _views_ending_like(self, record: Conversation) -> list[View]:
        if not record.messages:
            return self.views
        return [view for at in self.pool.places(record.messages[-1]) for view in self._views_by_end.get(at + 1, ())]

    @cached_property
    def _views_by_end(self) -> dict[int, list[View]]:
        by_end: dict[int, list[View]] = {}
        for view in self.views:
            if view.ranges:
                by_end.setdefault(view.ranges[-1][1], []).append(view)
        return by_end


def _takes_over(name: str, claim: Label, known: Label) -> bool:
    if (claim.offset, claim.order) != (known.offset, known.order):
        return (claim.offset, claim.order) < (known.offset, known.order)
    # Between equals a cohort stays as it is, until a person corrects it.
    return not name.startswith(_COHORT) and claim.value != known.value and digest(claim.value) < digest(known.value)
